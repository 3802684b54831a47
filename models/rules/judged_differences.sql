with differences as (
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
        cast(null as integer) as excuse_number
    where false
    {% for excuse in neardup.in_force('excuses') -%}
        union all
        select
            a_chunk,
            b_chunk,
            difference_number,
            {{ neardup.literal(excuse) }} as excuse,
            {{ loop.index }} as excuse_number
        from {{ neardup.listed_model('excuses', excuse) }}
    {% endfor %}
),

excused as (
    select
        a_chunk,
        b_chunk,
        difference_number,
        arg_min(excuse, excuse_number) as excuse
    from offered
    -- A definition may skip an excuse too.
    where not list_contains((select settings.skip_excuses from settings), excuse)
    group by all
),

judged as (
    select
        differences.*,
        excused.excuse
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
