with chunks as (
    select * from {{ ref('neardup', 'chunk_places') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

stored_keepers as (
    select * from {{ ref('neardup', 'stored_keepers') }}
    where level = 'chunk' and kept_since is not null
)

select
    chunks.chunk_id,
    chunks.doc_id,
    chunks.ordinal,
    chunks.text_hash,
    ranked_documents.scope_key,
    ranked_documents.title_key,
    ranked_documents.is_reference,
    ranked_documents.priority,
    stored_keepers.kept_since,
    row_number() over (
        order by
            ranked_documents.is_reference desc,
            ranked_documents.preference asc,
            ranked_documents.priority desc,
            stored_keepers.kept_since asc,
            ranked_documents.keeper_rank asc,
            chunks.ordinal asc,
            chunks.chunk_id asc
    ) as keeper_rank
from chunks
inner join ranked_documents on chunks.doc_id = ranked_documents.doc_id
left join stored_keepers
    on
        chunks.chunk_id = stored_keepers.item_id
        and {{ neardup.is_as_stored('chunks.text_hash', 'stored_keepers.text_hash') }}
