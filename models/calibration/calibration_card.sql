with level_cards as (
    select * from {{ ref('neardup', 'level_cards') }}
),

threshold_audit as (
    select * from {{ ref('neardup', 'threshold_audit') }}
),

score_card as (
    select * from {{ ref('neardup', 'score_card') }}
),

band_stats as (
    select * from {{ ref('neardup', 'band_stats') }}
),

cutoff_tradeoffs as (
    select * from {{ ref('neardup', 'cutoff_tradeoffs') }}
),

labeller_agreement as (
    select * from {{ ref('neardup', 'labeller_agreement') }}
),

labels as (
    select * from {{ ref('neardup', 'answers') }}
    where kind = 'label'
),

label_scores as (
    select * from {{ ref('neardup', 'label_scores') }}
),

search_recall as (
    select * from {{ ref('neardup', 'search_recall') }}
),

search_floor as (
    select * from {{ ref('neardup', 'search_floor') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

labelling_rule as (
    {{ neardup.named_table('labelling_rule', ['rule']) }}
),

in_force as (
    select level_cards.*
    from level_cards
    inner join settings on level_cards.level = {{ neardup.calibrated_level() }}
),

recall as (
    select
        sum(search_recall.recall * search_recall.estimated_pairs)
        / nullif(sum(search_recall.estimated_pairs), 0) as search_recall,
        sum(search_recall.missed_pairs) as missed_pairs
    from search_recall
    cross join in_force
    cross join search_floor
    where search_recall.band_upper > least(coalesce(in_force.merge_threshold, search_floor.close_score), 0.99999)
),

bands as (
    select
        band_stats.band_lower,
        band_stats.band_upper,
        band_stats.population,
        band_stats.labelled,
        band_stats.duplicates,
        band_stats.duplicate_rate,
        cutoff_tradeoffs.false_merge_rate,
        cutoff_tradeoffs.false_miss_rate
    from band_stats
    inner join cutoff_tradeoffs on band_stats.band_lower = cutoff_tradeoffs.cutoff
)

select
    settings.model_name as model,
    settings.chunker,
    current_date as calibrated_on,
    coalesce(settings.question, (select string_agg(labelling_rule.rule, chr(10)) from labelling_rule))
        as labelling_rule,
    in_force.merge_threshold,
    in_force.review_threshold,
    in_force.origin,
    in_force.labelled,
    in_force.false_merge_rate,
    in_force.false_merge_bound,
    in_force.false_miss_rate,
    in_force.overall_false_miss_rate,
    in_force.labels_needed,
    in_force.explanation,
    (select list(distinct labels.labeller order by labels.labeller) from labels) as labellers,
    (
        select min(labeller_agreement.kappa) from labeller_agreement
        where labeller_agreement.is_tested
    ) as kappa,
    round(recall.search_recall, 6) as search_recall,
    cast(recall.missed_pairs as bigint) as search_misses,
    search_floor.floor,
    search_floor.random_mean as random_pair_mean,
    (
        select median(label_scores.score) from label_scores
        where label_scores.is_duplicate and label_scores.level = 'chunk'
    ) as duplicate_median,
    (select list(bands order by bands.band_lower) from bands) as band_table,
    settings.definition_name as definition,
    in_force.score_name,
    in_force.false_merge_low,
    in_force.false_merge_high,
    score_card.merge_threshold as learned_threshold,
    score_card.merged_pairs as learned_merged_pairs,
    score_card.false_miss_rate as learned_false_miss_rate,
    score_card.cosine_threshold,
    score_card.cosine_merged_pairs,
    score_card.cosine_false_miss_rate,
    (select count(*) from label_scores) as all_labelled,
    in_force.merged_pairs,
    in_force.more_labels,
    in_force.more_merges,
    threshold_audit as pinned_audit
from in_force
cross join score_card
cross join threshold_audit
cross join recall
cross join search_floor
cross join settings
