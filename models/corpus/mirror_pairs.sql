with document_texts as (
    select * from {{ ref('neardup', 'document_texts') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

proposed as (
    {{ neardup.bucket_pairs(ref('neardup', 'document_signatures')) }}
),

sides as (
    select * from document_texts
    where text_hash in (select unnest([proposed.a_hash, proposed.b_hash]) from proposed)
),

wanted as (
    select
        proposed.a_hash,
        proposed.b_hash,
        hash(concat(proposed.a_hash, proposed.b_hash), settings.version) as reuse_key
    from proposed
    cross join settings
),

{{ neardup.cached(
    ['a_hash', 'b_hash'], 'jaccard', 'neardup_jaccard(a_text, b_text)',
    gathered='a_side.text as a_text, b_side.text as b_text',
    joins='
        inner join sides as a_side on a_hash = a_side.text_hash
        inner join sides as b_side on b_hash = b_side.text_hash'
) }}
