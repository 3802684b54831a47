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
)

select
    item_fates.level,
    item_fates.item_id,
    item_fates.doc_id,
    ranked_documents.is_reference,
    coalesce(ranked_chunks.keeper_rank, ranked_documents.keeper_rank) as keeper_rank,
    oversized_texts.group_size
from item_fates
inner join ranked_documents on item_fates.doc_id = ranked_documents.doc_id
left join ranked_chunks on if(item_fates.level = 'chunk', item_fates.item_id, null) = ranked_chunks.chunk_id
left join oversized_texts
    on item_fates.level = oversized_texts.level and item_fates.text_hash = oversized_texts.text_hash
where item_fates.fate = 'kept'
