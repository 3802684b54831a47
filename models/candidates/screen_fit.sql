with embeddable_texts as (
    select * from {{ ref('neardup', 'embeddable_texts') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

corpus as (
    select count(*) as text_count from embeddable_texts
),

switched_on as (
    select settings.config
    from settings
    cross join corpus
    where
        not settings.has_vectors
        and corpus.text_count > 0
        and (settings.screen = 'on' or (settings.screen = 'auto' and corpus.text_count >= settings.screen_from_texts))
),

sampled as (
    select
        text_hash,
        text
    from embeddable_texts
    order by text_hash
    limit 5000
),

fitted as (
    select neardup_fit_screen(list(sampled.text order by sampled.text_hash), switched_on.config) as fingerprint
    from sampled
    cross join switched_on
    group by switched_on.config
)

select
    count(*) > 0 as is_on,
    any_value(fingerprint) as fingerprint
from fitted
