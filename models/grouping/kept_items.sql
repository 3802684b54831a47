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

oversized_texts as (
    select * from {{ ref('neardup', 'oversized_texts') }}
),

overrides as (
    select * from {{ ref('neardup', 'overrides') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

standing as (
    select
        item_fates.*,
        coalesce(item_fates.canonical_id, item_fates.item_id) as keeper_id,
        coalesce(item_fates.canonical_doc_id, item_fates.doc_id) as keeper_doc_id
    from item_fates
    cross join settings
    where
        item_fates.fate = 'kept'
        -- A document that was approved for its keeper speaks for it, unless the keeper may have more.
        or (
            item_fates.level = 'document' and item_fates.match_id = item_fates.canonical_id
            and item_fates.answer_id in (select overrides.answer_id from overrides) and settings.support != 'keeper'
        )
)

select
    standing.level,
    standing.item_id,
    standing.doc_id,
    standing.keeper_id,
    standing.keeper_doc_id,
    ranked_documents.is_reference,
    coalesce(ranked_chunks.keeper_rank, ranked_documents.keeper_rank) as keeper_rank,
    oversized_texts.group_size
from standing
inner join ranked_documents on standing.keeper_doc_id = ranked_documents.doc_id
left join ranked_chunks on if(standing.level = 'chunk', standing.item_id, null) = ranked_chunks.chunk_id
left join oversized_texts on standing.level = oversized_texts.level and standing.text_hash = oversized_texts.text_hash
