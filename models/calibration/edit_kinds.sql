{{ config(materialized='ephemeral') }}

with stratum_stats as (
    select * from {{ ref('neardup', 'stratum_stats') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
)

select
    substr(kinds.stratum, length('edit ') + 1) as edit_kind,
    round(1 - kinds.duplicate_rate, 12) as false_merge_rate,
    {{ neardup.upper_bound('false_merge_rate', 'kinds.effective_labels', 0.05) }} as false_merge_bound,
    2 * kinds.largest_harmless_edit as max_changed_words,
    coalesce(false_merge_rate <= settings.merge_tolerance and false_merge_bound < settings.merge_ceiling, false)
        as is_released
from stratum_stats as kinds
cross join settings
where kinds.stratum_kind = 'edit'
