with groups as (
    select * from {{ ref('neardup', 'groups') }}
),

document_groups as (
    select * from {{ ref('neardup', 'document_groups') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

pair_decisions as (
    select * from {{ ref('neardup', 'pair_decisions') }}
),

document_decisions as (
    select * from {{ ref('neardup', 'document_decisions') }}
),

members as (
    select
        'chunk' as level,
        group_id,
        chunk_id as item_id,
        is_canonical
    from groups
    union all
    select
        'document' as level,
        *
    from document_groups
),

accepted as (
    select
        'chunk' as level,
        a_chunk as a_id,
        b_chunk as b_id,
        null as keeper_id
    from pair_decisions
    where decision = 'merge'
    union all
    select
        'document' as level,
        a_doc_id as a_id,
        b_doc_id as b_id,
        keeper_id
    from document_decisions
    where decision = 'merge'
)

select
    member.level,
    member.item_id as dropped_id,
    keeper.item_id as keeper_id
from members as member
left join members as keeper on member.group_id = keeper.group_id and keeper.is_canonical
left join item_fates on keeper.level = item_fates.level and keeper.item_id = item_fates.item_id
left join accepted
    on
        member.level = accepted.level
        and least(member.item_id, keeper.item_id) = accepted.a_id
        and greatest(member.item_id, keeper.item_id) = accepted.b_id
        and coalesce(accepted.keeper_id, keeper.item_id) = keeper.item_id
where not member.is_canonical and (accepted.a_id is null or item_fates.fate is distinct from 'kept')
