{{ config(materialized='neardup_view') }}

with pair_strata as (
    select * from {{ ref('neardup', 'pair_strata') }}
),

stratum_stats as (
    select * from {{ ref('neardup', 'stratum_stats') }}
),

edit_kinds as (
    select * from {{ ref('neardup', 'edit_kinds') }}
),

verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

pairs as (
    select
        pair_strata.rule,
        pair_strata.objection_count,
        stratum_stats.duplicate_rate,
        pair_strata.rung = 'lexical' or coalesce(pair_strata.score >= verdicts.threshold, false) as is_high_enough,
        (pair_strata.rule is null and is_high_enough)
        or (pair_strata.stratum_kind = 'edit' and coalesce(edit_kinds.is_released, false)) as is_merged
    from pair_strata
    inner join stratum_stats on pair_strata.stratum = stratum_stats.stratum
    inner join verdicts using (pair_id)
    left join edit_kinds on pair_strata.edit_kind = edit_kinds.edit_kind
    where pair_strata.is_candidate
),

rules as (
    select unnest(active_rules) as rule from settings
),

-- Each pair stands for its stratum's duplicate rate. Strata without labels are left out of both error rates.
scenarios as (
    select
        rules.rule,
        pairs.* exclude (rule),
        pairs.rule = rules.rule and not pairs.is_merged as is_held,
        pairs.is_merged
        or coalesce(is_held and pairs.objection_count = 1 and pairs.is_high_enough, false) as would_be_merged
    from rules
    left join pairs on true
)

select
    rule,
    count(*) filter (is_held) as close_pairs_held,
    round(avg(duplicate_rate) filter (is_held), 9) as duplicate_rate,
    round(sum(duplicate_rate) filter (is_held), 6) as duplicates_held,
    count(*) filter (would_be_merged and not is_merged) as pairs_merged_without,
    round(avg(1 - duplicate_rate) filter (is_merged), 9) as false_merge_rate_with,
    round(avg(1 - duplicate_rate) filter (would_be_merged), 9) as false_merge_rate_without,
    round(sum(if(is_merged, 0, duplicate_rate)) / nullif(sum(duplicate_rate), 0), 9) as false_miss_rate_with,
    round(sum(if(would_be_merged, 0, duplicate_rate)) / nullif(sum(duplicate_rate), 0), 9) as false_miss_rate_without
from scenarios
group by rule
