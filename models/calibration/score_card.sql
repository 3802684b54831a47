{{ config(materialized='neardup_view') }}

with level_cards as (
    select * from {{ ref('neardup', 'level_cards') }}
),

thresholds as (
    select * from {{ ref('neardup', 'thresholds') }}
),

label_scores as (
    select * from {{ ref('neardup', 'label_scores') }}
),

labels as (
    select
        count(*) filter (is_counted and is_duplicate) as duplicates,
        count(score) > 0 as is_fitted
    from label_scores
    where level = 'document'
)

select
    card.pairs,
    card.labelled,
    labels.duplicates,
    labels.is_fitted,
    card.merge_threshold,
    card.review_threshold,
    coalesce(card.merged_pairs, 0) as merged_pairs,
    card.false_merge_rate,
    card.false_merge_low,
    card.false_merge_high,
    card.false_merge_bound,
    card.false_miss_rate,
    by_cosine.merge_threshold as cosine_threshold,
    coalesce(by_cosine.merged_pairs, 0) as cosine_merged_pairs,
    by_cosine.false_miss_rate as cosine_false_miss_rate,
    card.labels_needed,
    card.explanation
from level_cards as card
cross join labels
left join thresholds as by_cosine on by_cosine.level = 'document' and by_cosine.score_name = 'cosine'
where card.level = 'document'
