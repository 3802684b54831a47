with stratum_stats as (
    select * from {{ ref('neardup', 'stratum_stats') }}
),

label_scores as (
    select * from {{ ref('neardup', 'label_scores') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

seen as (
    select
        stratum,
        count(*) filter (is_candidate) as labelled_candidates,
        max(changed_words) filter (is_duplicate) as max_changed_words
    from label_scores
    where is_counted
    group by stratum
),

kinds as (
    select
        substr(stratum_stats.stratum, length('edit ') + 1) as edit_kind,
        stratum_stats.population,
        stratum_stats.labelled,
        round(1 - stratum_stats.duplicate_rate, 12) as false_merge_rate,
        stratum_stats.effective_labels,
        seen.max_changed_words,
        coalesce(1 - seen.labelled_candidates / nullif(stratum_stats.population, 0), 1) as unlabelled_share
    from stratum_stats
    left join seen on stratum_stats.stratum = seen.stratum
    where stratum_stats.stratum_kind = 'edit'
)

select
    kinds.edit_kind,
    kinds.population,
    kinds.labelled,
    kinds.false_merge_rate,
    -- The bound is on these pairs, so it tightens as the labelled share of them grows, and a census is exact.
    case
        when kinds.unlabelled_share = 0 then kinds.false_merge_rate
        else {{ neardup.upper_bound(
            'kinds.false_merge_rate', 'kinds.effective_labels / kinds.unlabelled_share', 0.05
        ) }}
    end as false_merge_bound,
    kinds.max_changed_words,
    coalesce(
        kinds.false_merge_rate <= settings.merge_tolerance and false_merge_bound < settings.merge_ceiling, false
    ) as is_released,
    is_released
    and {{ neardup.upper_bound('kinds.false_merge_rate', 'kinds.effective_labels', 0.05) }} < settings.merge_ceiling
        as holds_for_new_pairs
from kinds
cross join settings
