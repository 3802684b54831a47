with chunkable_texts as (
    select * from {{ ref('neardup', 'chunkable_texts') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

first_copies as (
    select min(doc_id) as doc_id from chunkable_texts
    group by text_hash
),

wanted as (
    select
        chunkable_texts.text_hash,
        chunkable_texts.text,
        settings.config,
        hash(chunkable_texts.text_hash, settings.model_key, settings.chunker, settings.version) as reuse_key
    from chunkable_texts
    semi join first_copies on chunkable_texts.doc_id = first_copies.doc_id
    cross join settings
),

{{ neardup.cached(['text_hash'], 'spans', 'neardup_chunk(text, config)') }}
