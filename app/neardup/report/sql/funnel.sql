-- What became of the candidate pairs of chunks: a row for each step that decided any, and one for those accepted.
with outcomes as (
    select
        case
            when decision = 'merge' then 4
            when decided_by in ('override', 'documents') then 0
            when decided_by = 'rule' then 1
            when decision = 'distinct' then 2
            else 3
        end as stage,
        if(stage = 1, rule, ['marked apart', null, 'low score', 'uncertain score', 'accepted'][stage + 1]) as step,
        count(*) as pairs_decided,
        count(*) filter (decision = 'review') as pairs_to_review
    from verdicts
    where level = 'chunk'
    group by all
    union all
    select 4, 'accepted', 0, 0
),

steps as (
    select stage, step, sum(pairs_decided) as pairs_decided, sum(pairs_to_review) as pairs_to_review
    from outcomes
    group by all
)

select
    row_number() over (order by stage, list_position(settings.active_rules, step)) as place,
    step,
    case
        when stage = 0 then 'overrides'
        when stage = 4 then 'verdicts'
        when stage > 1 then 'thresholds'
        -- A user's own rule may be in another package, and `objections` leads to it.
        when list_contains(settings.extra_rules, step) then 'objections'
        else step
    end as decided_in,
    sum(pairs_decided) over (order by stage desc, list_position(settings.active_rules, step) desc) as pairs_in,
    pairs_decided,
    pairs_to_review
from steps
cross join settings
order by place
