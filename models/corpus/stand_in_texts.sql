{{ config(materialized='ephemeral') }}

with documents as (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

short_texts as (
    select
        documents.text_hash,
        not regexp_matches(documents.text, '\S') as is_blank,
        ranked_documents.title_key
    from documents
    inner join ranked_documents on documents.doc_id = ranked_documents.doc_id
    cross join settings
    where not regexp_matches(documents.text, '\S') or strlen(documents.text) < 5 * settings.min_tokens
)

select
    text_hash,
    is_blank,
    count(*) as document_count,
    count(distinct title_key) as title_count
from short_texts
group by text_hash, is_blank
having is_blank or title_count > 1
