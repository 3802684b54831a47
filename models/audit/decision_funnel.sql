{{ config(materialized='neardup_view') }}

with verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

rules as (
    select
        unnest(active_rules) as rule,
        generate_subscripts(active_rules, 1) as rule_number,
        extra_rules
    from settings
),

steps as (
    select
        1 as stage,
        rule_number,
        rule as step,
        -- A user's own rule may be in another package, and `objections` leads to it.
        if(list_contains(extra_rules, rule), 'objections', rule) as decided_in
    from rules
    union all
    select *
    from (
        values
        (0, 0, 'marked apart', 'overrides'),
        (2, 0, 'low score', 'thresholds'),
        (3, 0, 'uncertain score', 'thresholds'),
        (4, 0, 'accepted', 'verdicts')
    ) as fixed_steps (stage, rule_number, step, decided_in)
),

outcomes as (
    select
        case
            when decision = 'merge' then 4
            when decided_by in ('override', 'documents') then 0
            when decided_by = 'rule' then 1
            when decision = 'distinct' then 2
            else 3
        end as stage,
        if(decided_by = 'rule', rule, null) as deciding_rule,
        count(*) as pairs,
        count(*) filter (decision = 'review') as review_pairs
    from verdicts
    where level = 'chunk'
    group by all
)

select
    row_number() over (order by steps.stage, steps.rule_number) as place,
    steps.step,
    steps.decided_in,
    cast(sum(coalesce(outcomes.pairs, 0)) over (order by steps.stage desc, steps.rule_number desc) as bigint)
        as pairs_in,
    coalesce(outcomes.pairs, 0) as pairs_decided,
    coalesce(outcomes.review_pairs, 0) as pairs_to_review
from steps
left join outcomes on steps.stage = outcomes.stage and steps.step = coalesce(outcomes.deciding_rule, steps.step)
order by place
