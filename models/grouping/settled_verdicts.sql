{{ config(materialized='ephemeral') }}

with verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
    where group_id is not null
),

answered_members as (
    select
        *,
        coalesce(canonical_id, item_id) as keeper_id
    from item_fates
    qualify count(answer_id) over (partition by level, group_id) > 0
),

chained as (
    select
        level,
        rung,
        score,
        threshold,
        reason,
        least(item_id, canonical_id) as a_id,
        greatest(item_id, canonical_id) as b_id,
        'merge' as decision,
        'answer' as basis,
        'override' as decided_by,
        true as is_approved
    from answered_members
    where match_id != canonical_id
),

compared as (
    select
        verdicts.*,
        if(a_side.keeper_id = b_side.keeper_id and not verdicts.is_forbidden, a_side.keeper_id, null) as joined_to
    from verdicts
    anti join chained using (level, a_id, b_id)
    left join answered_members as a_side on verdicts.level = a_side.level and verdicts.a_id = a_side.item_id
    left join answered_members as b_side on verdicts.level = b_side.level and verdicts.b_id = b_side.item_id
)

select
    level,
    a_id,
    b_id,
    basis,
    decided_by,
    rung,
    score,
    threshold,
    is_approved,
    keeper_id,
    if(joined_to is null or decision = 'merge', decision, 'distinct') as decision,
    if(decision = 'merge', reason, reason || coalesce('; but after review, both match ' || joined_to, '')) as reason,
    if(joined_to is null, objections, []) as objections
from compared
union all by name
select * from chained
