with differences as not materialized (
    select * from {{ ref('neardup', 'differences') }}
),

compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

offered as (
    select
        cast(null as varchar) as a_chunk,
        cast(null as varchar) as b_chunk,
        cast(null as bigint) as difference_number,
        cast(null as varchar) as excuse,
        cast(null as varchar) as ground,
        cast(null as integer) as excuse_number
    where false
    {% for excuse in neardup.in_force('excuses') -%}
        union all by name
        select
            columns('^(a_chunk|b_chunk|difference_number|ground)$'),
            {{ neardup.literal(excuse) }} as excuse,
            {{ loop.index }} as excuse_number
        from {{ neardup.listed_model('excuses', excuse) }}
    {% endfor %}
),

excused as (
    select
        offered.a_chunk,
        offered.b_chunk,
        offered.difference_number,
        arg_min(offered.excuse, offered.excuse_number) as excuse,
        arg_min_null(offered.ground, offered.excuse_number) as ground
    from offered
    inner join differences using (a_chunk, b_chunk, difference_number)
    where
        -- A protected token changes only by proof, however regular the change.
        (offered.ground is distinct from 'systematic' or differences.protected_token is null)
        -- What holds for texts says nothing of a column beside them.
        and not (differences.kind = 'column' and coalesce(offered.ground in ('proved', 'systematic'), false))
        -- A definition may skip an excuse too.
        and not list_contains((select settings.skip_excuses from settings), offered.excuse)
    group by all
),

judged as (
    select
        differences.*,
        excused.excuse,
        excused.ground
    from differences
    left join excused using (a_chunk, b_chunk, difference_number)
),

-- Words name a cause once three pairs of documents are held by them.
repeated as (
    select judged.exact_cause
    from judged
    inner join compared_pairs on judged.a_chunk = compared_pairs.a_chunk and judged.b_chunk = compared_pairs.b_chunk
    where judged.excuse is null
    group by judged.exact_cause
    having count(distinct list_sort([compared_pairs.a_doc_id, compared_pairs.b_doc_id])) >= 3
)

select
    judged.*,
    if(judged.excuse is null, coalesce(repeated.exact_cause, judged.general_cause), null) as cause
from judged
left join repeated on judged.exact_cause = repeated.exact_cause
