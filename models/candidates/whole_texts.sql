with documents as (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

chunks as (
    select * from {{ ref('neardup', 'chunk_places') }}
),

text_vectors as (
    select * from {{ ref('neardup', 'text_vectors') }}
),

whole_search as (
    select * from {{ ref('neardup', 'whole_search') }}
),

copies as (
    select
        ranked_documents.text_hash,
        min(ranked_documents.doc_id) as doc_id,
        if(min(ranked_documents.scope_key) = max(ranked_documents.scope_key), min(ranked_documents.scope_key), null)
            as scope_key
    from ranked_documents
    inner join whole_search on whole_search.is_on
    cross join settings
    -- `check` draws no sample and gives no advice.
    where whole_search.can_merge or settings.support = 'none' or not json_exists(settings.config, 'read_only')
    group by ranked_documents.text_hash
),

-- The few chunks that a screen lets through say little of their document.
pooled as (
    select
        chunks.doc_id,
        neardup_pool(
            list(text_vectors.vector order by chunks.chunk_id) filter (text_vectors.vector is not null),
            list(chunks.token_count order by chunks.chunk_id) filter (text_vectors.vector is not null)
        ) as vector
    from chunks
    semi join copies on chunks.doc_id = copies.doc_id
    left join text_vectors on chunks.text_hash = text_vectors.text_hash
    group by chunks.doc_id
    having count(text_vectors.vector) > count(*) / 2
)

select
    copies.text_hash,
    documents.text,
    documents.title,
    documents.source,
    copies.scope_key,
    pooled.vector
from copies
inner join documents on copies.doc_id = documents.doc_id
left join pooled on copies.doc_id = pooled.doc_id
