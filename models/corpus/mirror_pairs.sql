with document_texts as (
    select * from {{ ref('neardup', 'document_texts') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

proposed as (
    {{ neardup.bucket_pairs(ref('neardup', 'document_signatures')) }}
),

wanted as (
    select
        proposed.a_hash,
        proposed.b_hash,
        a_document.text as a_text,
        b_document.text as b_text,
        hash(proposed.a_hash || proposed.b_hash, settings.version) as cache_key
    from proposed
    inner join document_texts as a_document on proposed.a_hash = a_document.text_hash
    inner join document_texts as b_document on proposed.b_hash = b_document.text_hash
    cross join settings
),

{{ neardup.cached(['a_hash', 'b_hash'], 'jaccard', 'neardup_jaccard(a_text, b_text)') }}
