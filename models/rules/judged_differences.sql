with differences as not materialized (
    select * from {{ ref('neardup', 'differences') }}
),

compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

-- An excuse that reads more than the pair may change its mind with the corpus, so it is asked again in every build.
offered_anew as materialized (
    {{ neardup.offers_of_excuses(is_local=false) }}
),

offer_keys as (
    select
        a_chunk,
        b_chunk,
        sum({{ neardup.key_of('to_json(offered_anew)') }}) as offer_key
    from offered_anew
    group by a_chunk, b_chunk
),

wanted as materialized (
    select
        pairs.a_chunk,
        pairs.b_chunk,
        pairs.reuse_key as pair_key,
        {{ neardup.key_of(
            'pairs.reuse_key', 'offer_keys.offer_key', 'settings.skip_excuses', neardup.code_key()
        ) }} as reuse_key
    from (select distinct a_chunk, b_chunk, reuse_key from differences) as pairs -- noqa: LT09, ST05
    left join offer_keys using (a_chunk, b_chunk)
    cross join settings
),

-- A pair whose every difference is excused may merge, so it never rests on an earlier build.
stored as (
    {{ neardup.stored_keys(this, 'wanted', 'excuse is null') }}
),

missing as materialized (
    select wanted.* from wanted
    anti join stored on wanted.reuse_key = stored.reuse_key
),

offered_locally as (
    {{ neardup.offers_of_excuses(is_local=true, among='missing') }}
),

offered as (
    select * from offered_anew
    union all
    select * from offered_locally
),

-- Otherwise DuckDB would join the excuses to every difference, and only then pick these.
unjudged as materialized (
    select differences.* replace (missing.reuse_key as reuse_key)
    from differences
    inner join missing on differences.reuse_key = missing.pair_key
),

excused as materialized (
    select
        offered.a_chunk,
        offered.b_chunk,
        offered.difference_number,
        arg_min(offered.excuse, offered.excuse_number) as excuse,
        arg_min_null(offered.ground, offered.excuse_number) as ground
    from offered
    inner join unjudged using (a_chunk, b_chunk, difference_number)
    where
        -- A protected token changes only by proof, however regular the change.
        (offered.ground is distinct from 'systematic' or unjudged.protected_token is null)
        -- What holds for texts says nothing of a column beside them.
        and not (unjudged.kind = 'column' and coalesce(offered.ground in ('proved', 'systematic'), false))
        -- A definition may skip an excuse too.
        and not list_contains((select settings.skip_excuses from settings), offered.excuse)
    group by all
),

-- Only a stored row has a cause yet.
judged as not materialized (
    select
        unjudged.*,
        excused.excuse,
        excused.ground,
        cast(null as varchar) as cause
    from unjudged
    left join excused using (a_chunk, b_chunk, difference_number)
    {% call neardup.if_built_before(this) -%}
        union all by name
        select earlier.* from {{ this }} as earlier
        semi join stored on earlier.reuse_key = stored.reuse_key
    {%- endcall %}
),

held as materialized (
    select
        judged.reuse_key,
        judged.exact_cause,
        judged.general_cause,
        judged.cause,
        compared_pairs.document_pair_id
    from judged
    inner join wanted on judged.reuse_key = wanted.reuse_key
    inner join compared_pairs on wanted.a_chunk = compared_pairs.a_chunk and wanted.b_chunk = compared_pairs.b_chunk
    where judged.excuse is null
),

-- Words name a cause once three pairs of documents are held by them.
repeated as materialized (
    select exact_cause from held
    group by exact_cause
    having count(distinct document_pair_id) >= 3
),

kept as materialized (
    select reuse_key from stored
    except
    select held.reuse_key from held
    left join repeated on held.exact_cause = repeated.exact_cause
    where held.cause != coalesce(repeated.exact_cause, held.general_cause)
),

written as (
    select reuse_key from wanted
    except
    select reuse_key from kept
)

select
    judged.* replace (
        if(judged.excuse is null, coalesce(repeated.exact_cause, judged.general_cause), null) as cause
    )
from judged
semi join written on judged.reuse_key = written.reuse_key
left join repeated on judged.exact_cause = repeated.exact_cause
{{ neardup.and_stored_rows('kept') }}
