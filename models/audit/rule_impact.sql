{{ config(materialized='neardup_view') }}

with excluded_pairs as (
    select * from {{ ref('neardup', 'excluded_pairs') }}
),

candidate_pairs as (
    select * from {{ ref('neardup', 'candidate_pairs') }}
),

bands as (
    select * from {{ ref('neardup', 'bands') }}
),

objected as (
    select
        excluded_pairs.rule,
        excluded_pairs.action,
        candidate_pairs.score,
        count(*) over (partition by excluded_pairs.a_chunk, excluded_pairs.b_chunk) = 1 as is_alone
    from excluded_pairs
    inner join candidate_pairs
        on excluded_pairs.a_chunk = candidate_pairs.a_chunk and excluded_pairs.b_chunk = candidate_pairs.b_chunk
)

select
    objected.rule,
    objected.action,
    bands.band_lower,
    count(*) as pairs,
    count(*) filter (objected.is_alone) as pairs_by_this_rule_alone
from objected
left join bands on {{ neardup.in_band('objected.score') }}
group by all
order by all
