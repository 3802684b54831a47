with texts as (
    select * from {{ ref('neardup', 'texts') }}
),

document_signatures as (
    select * from {{ ref('neardup', 'document_signatures') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

wanted as (
    select
        texts.text_hash,
        texts.text,
        hash(texts.text_hash, settings.version) as reuse_key
    from texts
    anti join document_signatures on texts.text_hash = document_signatures.text_hash
    cross join settings
),

{{ neardup.cached(['text_hash'], 'bands', 'neardup_minhash_bands(text)') }}
