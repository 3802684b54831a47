{{ config(materialized='neardup_view') }}

with chunks as not materialized (
    {{ neardup.chunks_with_text() }}
),

documents as not materialized (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

label_passages as (
    select * from {{ ref('neardup', 'label_passages') }}
),

lengths as (
    select
        doc_id,
        sum(token_count) as token_count
    from {{ ref('neardup', 'chunk_places') }}
    group by doc_id
)

select
    chunks.chunk_id as passage_id,
    'chunk' as level,
    chunks.doc_id,
    documents.family,
    chunks.text,
    chunks.text_hash,
    chunks.token_count
from chunks
inner join documents on chunks.doc_id = documents.doc_id
union all
select
    {{ neardup.whole('documents.doc_id') }} as passage_id,
    'document' as level,
    documents.doc_id,
    documents.family,
    documents.text,
    documents.text_hash,
    cast(coalesce(lengths.token_count, 0) as integer) as token_count
from documents
left join lengths on documents.doc_id = lengths.doc_id
union all
select
    passage_id,
    'label' as level,
    doc_id,
    family,
    text,
    text_hash,
    token_count
from label_passages
