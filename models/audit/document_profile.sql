with documents as (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

chunks as (
    select * from {{ ref('neardup', 'chunk_places') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

lengths as (
    select
        doc_id,
        sum(token_count) as token_count
    from chunks
    group by doc_id
)

select
    documents.doc_id,
    documents.source,
    documents.family,
    documents.scope,
    cast(coalesce(lengths.token_count, 0) as bigint) as token_count,
    cast(lengths.doc_id is null as integer) as is_empty,
    cast(coalesce(lengths.token_count < settings.min_tokens, false) as integer) as is_fragment,
    cast(documents.has_id as integer) as has_id,
    cast(item_fates.fate != 'kept' as integer) as is_dropped
from documents
inner join item_fates on documents.doc_id = item_fates.item_id and item_fates.level = 'document'
left join lengths on documents.doc_id = lengths.doc_id
cross join settings
