with embeddable_texts as (
    select * from {{ ref('neardup', 'embeddable_texts') }}
),

labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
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
    fitted.fingerprint is not null as is_on,
    fitted.fingerprint,
    -- The rules judge texts in the same wording by their edits. Only a threshold could turn on their cosine.
    if(
        is_on and settings.labels_passages and list_contains(settings.active_rules, 'small_edit')
        and settings.threshold is null and not exists (select 1 from labelled_pairs),
        least(settings.min_jaccard, {{ neardup.same_wording_jaccard() }}), settings.min_jaccard
    ) as settled_jaccard
from settings
left join fitted on true
