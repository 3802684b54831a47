{{ config(materialized='ephemeral') }}

with document_texts as (
    select * from {{ ref('neardup', 'document_texts') }}
),

labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

corpus as (
    select
        coalesce(sum(strlen(text)), 0) / 1e6 as megabytes,
        count(*) as text_count,
        (select count(*) from labelled_pairs) > 0 as has_labels,
        (select count(*) filter (labelled_pairs.is_whole) from labelled_pairs) > 0 as has_whole_labels
    from document_texts
)

select
    settings.support = 'none'
    or (not settings.quick and list_contains(settings.active_rules, 'unsupported_sentence')) as can_score,
    len(settings.also_merges) > 0 or (can_score and (corpus.has_whole_labels or settings.threshold is not null))
        as can_merge,
    case
        when settings.whole_search != 'auto' then settings.whole_search = 'on'
        when not settings.labels_passages or len(settings.also_merges) > 0 then true
        when can_score and (corpus.has_labels or settings.threshold is not null)
            then corpus.megabytes <= 100 and corpus.text_count <= 50000
        else corpus.megabytes <= 3
    end as is_on
from corpus
cross join settings
