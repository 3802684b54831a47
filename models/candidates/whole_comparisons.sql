{{ config(materialized='ephemeral') }}

{% set opening_words = 25 %}

with whole_matches as (
    select * from {{ ref('neardup', 'whole_matches') }}
),

whole_sides as materialized (
    select
        *,
        string_split({{ neardup.words_key('name') }}, ' ') as name_words,
        {{ neardup.words_key('headline') }} as headline_key,
        {{ neardup.words_key('left(opening, 500)') }} as opening_key,
        regexp_extract_all(opening_key, '[\pL\pN]+') as opening_words
    from {{ ref('neardup', 'whole_sides') }}
),

paired as (
    {{ neardup.item_pairs('whole_sides', 'whole_matches') }}
),

sided as (
    select
        paired.a_id as a_doc_id,
        paired.b_id as b_doc_id,
        whole_matches.alike,
        whole_matches.leads,
        whole_matches.overlap,
        a_side,
        b_side,
        coalesce({{ neardup.are_same_words('a_side.name', 'b_side.name') }}, false) as names_agree,
        a_side.characters >= b_side.characters as is_a_longer,
        whole_matches.overlap.a_words <= whole_matches.overlap.b_words as is_first_text_shorter
    from paired
    inner join whole_sides as a_side on paired.a_id = a_side.item_id
    inner join whole_sides as b_side on paired.b_id = b_side.item_id and a_side.scope_key = b_side.scope_key
    inner join whole_matches
        on
            least(a_side.text_hash, b_side.text_hash) = whole_matches.a_hash
            and greatest(a_side.text_hash, b_side.text_hash) = whole_matches.b_hash
)

select
    a_doc_id,
    b_doc_id,
    if(is_a_longer, a_doc_id, b_doc_id) as longer_doc_id,
    if(is_a_longer, b_doc_id, a_doc_id) as shorter_doc_id,
    alike,
    leads,
    overlap,
    if(is_first_text_shorter, overlap.a_covered, overlap.b_covered) as shorter_covered,
    if(is_first_text_shorter, overlap.b_covered, overlap.a_covered) as longer_covered,
    coalesce(a_side.source = b_side.source, coalesce(a_side.source, b_side.source) is null) as is_same_source,
    a_side.chunk_count = 1 and b_side.chunk_count = 1 as are_single_chunks,
    names_agree,
    coalesce(
        not names_agree
        and list_has_all(a_side.name_words, b_side.name_words) = list_has_all(b_side.name_words, a_side.name_words),
        false
    ) as names_conflict,
    a_side.is_record and b_side.is_record
    and {{ neardup.are_same_words('a_side.opening', 'b_side.opening') }} as has_same_words,
    case
        when a_side.title_key is not null and b_side.title_key is not null then false
        when a_side.headline_key = b_side.headline_key then names_agree or a_side.headline = b_side.headline
        -- A line that was merely wrapped goes on in the other text as it does in its own.
        when coalesce(a_side.headline_key, b_side.headline_key) is not null
            then
                starts_with(a_side.opening_key, coalesce(b_side.headline_key, ''))
                and starts_with(b_side.opening_key, coalesce(a_side.headline_key, ''))
        else
            list_has_all(b_side.opening_words, a_side.opening_words[:{{ opening_words }}])
            or list_has_all(a_side.opening_words, b_side.opening_words[:{{ opening_words }}])
    end as open_alike,
    is_same_source and a_side.is_in_series and b_side.is_in_series as are_in_series,
    a_side.notices != b_side.notices as notices_differ,
    is_a_longer = (a_side.keeper_rank < b_side.keeper_rank) as would_keep_longer
from sided
