{{ config(materialized='ephemeral') }}

with item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

ranked_chunks as (
    select * from {{ ref('neardup', 'ranked_chunks') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

members as (
    select * from item_fates
    where canonical_id is not null
)

-- The tests come in the order in which ranked_chunks and ranked_documents sort.
select
    members.level,
    members.item_id as dropped_id,
    case
        when keeper_chunk.keeper_rank > own_chunk.keeper_rank then 'its document is kept'
        when keeper.is_reference and not own.is_reference then 'it is in the reference'
        when members.level = 'document' and keeper.keeper_rank > own.keeper_rank then 'it was chosen in review'
        when keeper.preference < own.preference then 'it is the ' || settings.keep
        when keeper.priority > own.priority and settings.keep not in ('newest', 'oldest', 'longest')
            then format('its {} is the higher or later', settings.keep)
        when keeper.priority > own.priority
            then format('it has the higher priority ({:g} against {:g})', keeper.priority, own.priority)
        when members.level = 'document' and keeper.fullness > own.fullness then 'it is the fuller text'
        when keeper_chunk.kept_since < coalesce(own_chunk.kept_since, keeper_chunk.kept_since + 1)
            then format('it has been kept since run {}', keeper_chunk.kept_since)
        when keeper.fullness > own.fullness then 'its document is the fuller text'
        when keeper.version > own.version then 'it is the newer version'
        when keeper.was_kept and (not own.was_kept or keeper.kept_since is distinct from own.kept_since)
            then
                if(members.level = 'chunk', 'its document', 'it')
                || coalesce(' has been kept since run ' || keeper.kept_since, ' was kept in the run before')
        when keeper.mark_count > own.mark_count
            then if(members.level = 'chunk', 'its document', 'it') || ' has more markup, such as emphasis and links'
        when keeper.created_at < own.created_at
            then format(
                'it is older ({} against {})',
                replace(strftime(keeper.created_at, '%Y-%m-%d %H:%M:%S'), ' 00:00:00', ''),
                replace(strftime(own.created_at, '%Y-%m-%d %H:%M:%S'), ' 00:00:00', '')
            )
        when keeper.created_at is not null and own.created_at is null then 'only it has a creation date'
        when (keeper.field_count, keeper.column_characters) > (own.field_count, own.column_characters)
            then 'it is the fuller record'
        when keeper.doc_id > own.doc_id then 'it ranks with an older version of its page'
        else format('nothing else ranks them, and its {}id sorts first', if(members.level = 'chunk', 'document ', ''))
    end as keeper_reason
from members
cross join settings
inner join ranked_documents as own on members.doc_id = own.doc_id
inner join ranked_documents as keeper on members.canonical_doc_id = keeper.doc_id
left join ranked_chunks as own_chunk on if(members.level = 'chunk', members.item_id, null) = own_chunk.chunk_id
left join ranked_chunks as keeper_chunk
    on if(members.level = 'chunk', members.canonical_id, null) = keeper_chunk.chunk_id
