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
        2 * max(changed_words) filter (is_duplicate) as max_changed_words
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
        seen.max_changed_words
    from stratum_stats
    left join seen on stratum_stats.stratum = seen.stratum
    where stratum_stats.stratum_kind = 'edit'
)

select
    kinds.edit_kind,
    kinds.population,
    kinds.labelled,
    kinds.false_merge_rate,
    {{ neardup.upper_bound('kinds.false_merge_rate', 'kinds.effective_labels', 0.05) }} as false_merge_bound,
    kinds.max_changed_words,
    coalesce(
        kinds.false_merge_rate <= settings.merge_tolerance and false_merge_bound < settings.merge_ceiling, false
    ) as is_released
from kinds
cross join settings
