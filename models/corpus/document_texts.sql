{{ config(materialized='ephemeral') }}

with documents as not materialized (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

first_copies as (
    select min(doc_id) as doc_id from documents
    group by text_hash
)

select
    documents.text_hash,
    documents.text
from documents
semi join first_copies on documents.doc_id = first_copies.doc_id
