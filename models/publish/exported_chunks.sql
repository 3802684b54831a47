{{ config(materialized='neardup_view') }}

with kept_chunks as (
    select * from {{ ref('neardup', 'kept_chunks') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
)

select kept_chunks.*
from kept_chunks
anti join ranked_documents on kept_chunks.doc_id = ranked_documents.doc_id and ranked_documents.is_reference
order by kept_chunks.doc_id, kept_chunks.ordinal, kept_chunks.chunk_id
