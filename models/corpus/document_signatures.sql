with document_texts as (
    select * from {{ ref('neardup', 'document_texts') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

wanted as (
    select
        document_texts.text_hash,
        document_texts.text,
        hash(document_texts.text_hash, settings.version) as reuse_key
    from document_texts
    cross join settings
),

{{ neardup.cached(['text_hash'], 'bands', 'neardup_minhash_bands(text)') }}
