{{ config(materialized='ephemeral') }}

{% set record_characters = 2000 %}
{% set headline_characters = 120 %}
{% set notice_characters = 300 %}
{% set series_texts = 3 %}

with whole_matches as (
    select * from {{ ref('neardup', 'whole_matches') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

documents as (
    select
        doc_id,
        source,
        text
    from {{ ref('neardup', 'documents') }}
),

chunks as (
    select * from {{ ref('neardup', 'chunk_places') }}
),

matched as (
    select
        ranked_documents.doc_id,
        ranked_documents.scope_key,
        ranked_documents.text_hash,
        ranked_documents.title_words,
        ranked_documents.title_key,
        ranked_documents.keeper_rank,
        documents.source,
        length(documents.text) as characters,
        left(documents.text, {{ record_characters }}) as start,
        regexp_extract(start, '^\s*([^\n]{1,{{ headline_characters }}})\n', 1) as first_line,
        left(start, {{ notice_characters }}) || ' ' || right(documents.text, {{ notice_characters }}) as ends
    from ranked_documents
    inner join documents on ranked_documents.doc_id = documents.doc_id
    where ranked_documents.text_hash in (select unnest([whole_matches.a_hash, whole_matches.b_hash]) from whole_matches)
),

chunk_counts as (
    select
        doc_id,
        count(*) as chunk_count
    from chunks
    semi join matched on chunks.doc_id = matched.doc_id
    group by doc_id
)

select
    matched.doc_id as item_id,
    matched.doc_id,
    matched.scope_key,
    matched.text_hash,
    matched.title_key,
    matched.keeper_rank,
    matched.source,
    matched.characters,
    coalesce(chunk_counts.chunk_count, 0) as chunk_count,
    coalesce(matched.title_words, {{ neardup.title_words('matched.first_line') }}) as name,
    nullif({{ neardup.plain_words('matched.first_line') }}, '') as headline,
    {{ neardup.plain_words('matched.start') }} as opening,
    concat({{ neardup.listed_word('banner', 'matched.ends') }}, {{ neardup.listed_word('dispute', 'matched.ends') }})
        as notices,
    matched.characters <= {{ record_characters }} and regexp_matches(matched.start, '[\pL\pN]') as is_record,
    matched.title_key is not null
    and count(distinct matched.text_hash) over (partition by matched.scope_key, matched.source, matched.title_key)
    >= {{ series_texts }} as is_in_series
from matched
left join chunk_counts on matched.doc_id = chunk_counts.doc_id
