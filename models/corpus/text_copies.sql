with chunk_places as (
    select * from {{ ref('neardup', 'chunk_places') }}
),

chunks as (
    select * from {{ ref('neardup', 'chunks') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

copies as (
    select
        text_hash,
        min(chunk_id) as chunk_id,
        count(*) as copy_count,
        if(min(doc_id) = max(doc_id), min(doc_id), null) as only_doc_id
    from chunk_places
    group by text_hash
)

select
    copies.text_hash,
    chunks.token_count,
    copies.chunk_id,
    copies.copy_count,
    copies.only_doc_id,
    regexp_matches(chunks.text, '[\p{L}\p{N}]') as has_words,
    case
        when not settings.quick and not settings.has_vectors and strlen(chunks.text) != length(chunks.text)
            then neardup_unreadable_script(chunks.text, settings.config)
    end as unreadable_script
from copies
inner join chunks on copies.chunk_id = chunks.chunk_id
cross join settings
