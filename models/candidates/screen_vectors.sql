with embeddable_texts as (
    select * from {{ ref('neardup', 'embeddable_texts') }}
),

screen_fit as (
    select * from {{ ref('neardup', 'screen_fit') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

wanted as (
    select
        embeddable_texts.text_hash as vector_key,
        embeddable_texts.text,
        screen_fit.fingerprint,
        settings.config,
        hash(embeddable_texts.text_hash, screen_fit.fingerprint) as reuse_key
    from embeddable_texts
    inner join screen_fit on screen_fit.is_on
    cross join settings
),

{{ neardup.cached(['vector_key'], 'vector', 'neardup_screen(text, fingerprint, config)') }}
