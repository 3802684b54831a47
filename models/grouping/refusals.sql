{{ config(materialized='neardup_view') }}

with document_offers as (
    select * from {{ ref('neardup', 'document_offers') }}
),

chunk_offers as (
    select * from {{ ref('neardup', 'chunk_offers') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

offers as (
    select
        'document' as level,
        *
    from document_offers
    union all
    select
        'chunk' as level,
        *
    from chunk_offers
)

select
    offers.level,
    offers.keeper_id,
    offers.member_id,
    offers.refusal,
    offers.obstacle_id,
    case offers.refusal
        when 'reference' then format('{} is in the reference, which loses nothing', offers.member_id)
        when 'direction'
            then format('{} has more than {}, which outranks it but cannot keep it', offers.member_id, offers.keeper_id)
        when 'group size'
            then format('their group would have more distinct texts than max_group_size, {}', settings.max_group_size)
        when 'keeper dropped'
            then format(
                '{} is dropped {}, and only what is kept can be a keeper',
                offers.keeper_id, coalesce('for ' || offers.obstacle_id, 'with its document')
            )
        when 'other group' then format('{} is in the group kept by {}', offers.member_id, offers.obstacle_id)
        when 'together' then 'they share a group already'
        when 'same document'
            then format(
                '{} is grouped with {}, from the document of {}, and a group holds one chunk of any document',
                offers.keeper_id, offers.obstacle_id, offers.member_id
            )
        when 'conflict'
            then format(
                '{} is grouped with {}, which a rule or an answer keeps apart from {}',
                offers.keeper_id, offers.obstacle_id, offers.member_id
            )
        when 'linkage'
            then format(
                '{} is grouped with {}, which is no accepted match for {}, and {} linkage needs one',
                offers.keeper_id, offers.obstacle_id, offers.member_id, settings.linkage
            )
        when 'stand-in'
            then format(
                '{} stands in for {}a dropped document, and dropping it too would make a chain',
                offers.member_id, if(offers.level = 'chunk', 'part of ', '')
            )
        when 'patchwork' then 'their documents may be rewrites of each other, and a rewrite goes or stays entire'
        when 'split'
            then format(
                'split linkage cut their component between them, to bring every pair over {}', settings.split_floor
            )
    end as reason
from offers
cross join settings
where offers.refusal is not null
