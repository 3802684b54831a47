{{ config(materialized='ephemeral') }}

with waiting_pairs as (
    select * from {{ ref('neardup', 'waiting_pairs') }}
),

verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

kept_items as (
    select * from {{ ref('neardup', 'kept_items') }}
),

pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

search_floor as (
    select * from {{ ref('neardup', 'search_floor') }}
),

thresholds as (
    select * from {{ ref('neardup', 'thresholds') }}
),

ends as (
    select
        unnest([a_chunk, b_chunk]) as chunk_id,
        unnest([b_chunk, a_chunk]) as other_id,
        score
    from verdicts
    where level = 'chunk' and a_doc_id != b_doc_id and rung != 'exact'
),

best_scores as (
    select
        ends.chunk_id,
        max(ends.score) as score
    from ends
    semi join kept_items on ends.other_id = kept_items.item_id and kept_items.level = 'chunk'
    group by ends.chunk_id
)

select pair_id
from waiting_pairs
inner join pair_evidence using (pair_id)
inner join best_scores as a_best on waiting_pairs.a_chunk = a_best.chunk_id
inner join best_scores as b_best on waiting_pairs.b_chunk = b_best.chunk_id
cross join search_floor
where
    not pair_evidence.is_same_wording
    and waiting_pairs.score < least(
        a_best.score,
        b_best.score,
        search_floor.close_score,
        (select min(thresholds.review_threshold) from thresholds where thresholds.level = 'chunk')
    )
