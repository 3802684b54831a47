{{ config(materialized='ephemeral') }}

with waiting_pairs as (
    select * from {{ ref('neardup', 'waiting_pairs') }}
),

verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
    where is_forbidden
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

ends as (
    select
        pair_id,
        unnest([waiting_pairs.keeper.keeper_id, waiting_pairs.member.keeper_id]) as item_id,
        unnest([true, false]) as is_a,
        level
    from waiting_pairs
),

-- An approval would put all of these in one group.
members as materialized (
    select
        ends.pair_id,
        ends.is_a,
        item_fates.level,
        item_fates.item_id,
        item_fates.doc_id,
        item_fates.text_hash
    from ends
    inner join item_fates
        on ends.level = item_fates.level and ends.item_id = coalesce(item_fates.canonical_id, item_fates.item_id)
),

-- A person's no holds for every copy of the two texts.
forbidden as (
    select distinct
        level,
        if(is_marked_apart and a_hash != b_hash, cast(a_hash as varchar), a_id) as a_name,
        if(is_marked_apart and a_hash != b_hash, cast(b_hash as varchar), b_id) as b_name
    from verdicts
),

named as (
    select distinct
        pair_id,
        is_a,
        level,
        unnest([item_id, cast(text_hash as varchar)]) as name
    from members
),

obstacles as (
    select
        a_side.pair_id,
        'an answer or a rule about place keeps them, or copies that they stand for, apart' as obstacle
    from named as a_side
    inner join forbidden on a_side.level = forbidden.level and a_side.name = forbidden.a_name
    inner join named as b_side
        on a_side.pair_id = b_side.pair_id and a_side.is_a != b_side.is_a and forbidden.b_name = b_side.name
    union all
    select
        members.pair_id,
        case
            when count(distinct members.doc_id) < count(*) then 'their group would have two chunks of one document'
            when count(distinct members.text_hash) > any_value(settings.max_group_size)
                then 'their group would have more distinct texts than max_group_size'
        end as obstacle
    from members
    cross join settings
    group by members.pair_id
)

select
    pair_id,
    min(obstacle) as obstacle
from obstacles
where obstacle is not null
group by pair_id
