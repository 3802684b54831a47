with thresholds as (
    select * from {{ ref('neardup', 'thresholds') }}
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

labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

label_sample as (
    select * from {{ ref('neardup', 'label_sample') }}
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

-- Labellers cannot tell which pairs bear on the threshold, so what it takes is the whole sample.
next_sample as (
    select
        count(*) as pairs,
        count(*) filter (label_sample.sets_threshold) as bearing,
        count(*) filter (label_sample.band_lower >= thresholds.labels_needed_from)
        >= max(thresholds.labels_needed) as could_settle
    from label_sample
    inner join thresholds on thresholds.family is null
),

in_force as (
    select
        thresholds.* exclude (family, labels_needed_from) replace (
            if(thresholds.labels_needed is null, null, next_sample.pairs) as labels_needed,
            thresholds.explanation || if(thresholds.labels_needed is null, '', format(
                ' The next sample has {:,} pairs, of which {:,} bear on the threshold. {}',
                next_sample.pairs, next_sample.bearing,
                if(
                    next_sample.could_settle,
                    'Labelling all of it could give one, if the closest pairs are duplicates.',
                    'That is too few: it takes this sample and at least one more.'
                )
            )) as explanation
        ),
        'cosine' as score_name,
        cutoff_tradeoffs.false_merge_low,
        cutoff_tradeoffs.false_merge_high
    from thresholds
    cross join next_sample
    inner join settings on {{ neardup.scores_passages() }}
    left join cutoff_tradeoffs on thresholds.origin = 'labels' and thresholds.merge_threshold = cutoff_tradeoffs.cutoff
    where thresholds.family is null
    union all by name
    select
        score_card.merge_threshold,
        score_card.review_threshold,
        if(score_card.merge_threshold is null, 'none', 'labels') as origin,
        score_card.labelled,
        score_card.false_merge_rate,
        score_card.false_merge_bound,
        score_card.false_miss_rate,
        score_card.labels_needed,
        score_card.explanation,
        'learned' as score_name,
        score_card.false_merge_low,
        score_card.false_merge_high
    from score_card
    inner join settings on not {{ neardup.scores_passages() }}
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
    in_force.* exclude (score_name, false_merge_low, false_merge_high),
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
        where label_scores.is_duplicate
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
    (select count(*) from labelled_pairs) as all_labelled
from in_force
cross join score_card
cross join recall
cross join search_floor
cross join settings
