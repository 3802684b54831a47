with texts as (
    select * from {{ ref('neardup', 'texts') }}
),

mirror_pairs as (
    select * from {{ ref('neardup', 'mirror_pairs') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

signatures as not materialized (
    select
        text_hash,
        bands
    from {{ ref('neardup', 'text_signatures') }}
    union all
    select
        whole.text_hash,
        whole.bands
    from {{ ref('neardup', 'document_signatures') }} as whole
    semi join {{ ref('neardup', 'text_copies') }} as copies on whole.text_hash = copies.text_hash
),

proposed as (
    {{ neardup.bucket_pairs('signatures') }}
),

wanted as (
    select
        proposed.a_hash,
        proposed.b_hash,
        mirror_pairs.jaccard as document_jaccard,
        hash(concat(proposed.a_hash, proposed.b_hash), settings.version) as reuse_key
    from proposed
    left join mirror_pairs on proposed.a_hash = mirror_pairs.a_hash and proposed.b_hash = mirror_pairs.b_hash
    cross join settings
),

sides as (
    select
        text_hash,
        text
    from texts
    where text_hash in (
        select unnest([wanted.a_hash, wanted.b_hash]) from wanted
        where wanted.document_jaccard is null
    )
),

{{ neardup.cached(
    ['a_hash', 'b_hash'], 'jaccard', 'coalesce(document_jaccard, neardup_jaccard(a_text, b_text))',
    gathered='a_side.text as a_text, b_side.text as b_text',
    joins='
        left join sides as a_side on a_hash = a_side.text_hash
        left join sides as b_side on b_hash = b_side.text_hash'
) }}
