{{ config(materialized='ephemeral') }}

with document_scores as (
    select * from {{ ref('neardup', 'document_scores') }}
),

-- Copies of two texts count once.
distinct_pairs as (
    select * from document_scores
    qualify row_number() over (partition by pair_key order by is_for_score desc, a_doc_id asc, b_doc_id asc) = 1
),

placed as (
    select
        *,
        row_number() over (order by is_for_score desc, prior desc, pair_key asc) as prior_place,
        list_max([edge for edge in {{ neardup.score_edges() }} if edge <= score]) as band_lower
    from distinct_pairs
)

select
    pair_key,
    pair_id,
    {{ neardup.whole('a_doc_id') }} as a_chunk,
    {{ neardup.whole('b_doc_id') }} as b_chunk,
    true as is_candidate,
    score,
    cosine,
    cast(band_lower as double) as band_lower,
    case
        when not is_for_score then 'settled'
        when score is null then 'unscored'
        when is_eligible then 'band'
        else 'distant'
    end as stratum_kind,
    'documents, ' || case stratum_kind
        when 'band' then 'score ' || band_lower
        -- Before a fit, strata widen threefold down the prior's order, which finds both answers at any rate of copies.
        when 'unscored' then 'prior ' || cast(greatest(0, ceil(ln(prior_place / 50) / ln(3))) as integer)
        else stratum_kind
    end as stratum,
    is_eligible
from placed
