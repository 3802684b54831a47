{{ config(materialized='ephemeral') }}

{# A banner has fewer words than this, and one that says how a text stands has fewer than `notice_words`. #}
{% set banner_words = {'before': 20, 'after': 15} %}
{% set notice_words = 60 %}
{# A negation or a condition reaches the next sentence from one so short, or from its first word,
   or from one that opens with a demonstrative. #}
{% set short_sentence_words = 7 %}
{% set opening_characters = 20 %}
{# So many words after a cut may still turn what came before it. #}
{% set turning_words = 3 %}

with excerpt_edges as materialized (
    select * from {{ ref('neardup', 'excerpt_edges') }}
),

neighbours as (
    select
        a_doc_id,
        b_doc_id,
        beside.sentence,
        beside.sentence = sentence_after and not starts_with(text_after, chr(12)) as goes_on,
        regexp_extract(beside.sentence, '\pL+') as first_word,
        regexp_extract(beside.sentence, '^(?s).{0,{{ opening_characters }}}\p{Latin}*') as opening
    from excerpt_edges, unnest([sentence_before, if(ending = 'cut', null, sentence_after)]) as beside (sentence)
),

governing as (
    select
        a_doc_id,
        b_doc_id,
        min(trim(sentence, ' ' || chr(10))) as sentence
    from neighbours
    where
        {{ neardup.listed_word('pointer', 'sentence') }} is not null
        or {{ neardup.listed_word('limit', 'first_word') }} is not null
        -- A paragraph that goes on with "This" speaks of the excerpt, and may limit it in any words.
        or (goes_on and {{ neardup.listed_among('demonstrative', "' ' || lower(first_word) || ' '") }} is not null)
        or (
            {{ neardup.listed_word('limit', 'sentence') }} is not null
            and (
                len(regexp_extract_all(sentence, '{{ neardup.word_pattern() }}')) <= {{ short_sentence_words }}
                or {{ neardup.listed_word('demonstrative', 'opening') }} is not null
            )
        )
    group by a_doc_id, b_doc_id
),

worded as (
    select
        edges.*,
        governing.sentence as governing_sentence,
        coalesce(remark_before, if(ending = 'cut', null, remark_after)) as remark,
        if(words_before < {{ notice_words }}, text_before, '') || ' '
        || if(words_after < {{ notice_words }}, text_after, '') as notices,
        array_to_string(regexp_extract_all(lower(headings), '[#\f][#*_ ]*([^\s#*_]+)', 1), ' ') as heading_openers,
        -- What was cut off in a sentence is the same document, whatever it goes on to say.
        text_before || ' ' || if(ending = 'cut', '', text_after) as frame,
        if(
            ending = 'cut' and not is_marked_as_cut,
            regexp_extract(right(excerpt, 20), '\p{Latin}*$')
            || regexp_extract(left(text_after, 60), '^\p{Latin}+([''’]t)?|^(\PL*\pL+){1,{{ turning_words }}}'),
            ''
        ) as turn,
        -- A cut between words may be an author's, who leaves out the condition that the sentence goes on to state.
        if(turn = '', '', regexp_extract(left(text_after, 300), '^[\s,][^.!?\f]*')) as rest_of_sentence
    from excerpt_edges as edges
    left join governing on edges.a_doc_id = governing.a_doc_id and edges.b_doc_id = governing.b_doc_id
),

looked_up as materialized (
    select
        *,
        coalesce(list_contains({{ neardup.word_list('excerpt language') }}, language), false) as has_known_words,
        {{ neardup.listed_word('banner', 'notices') }} as banner_word,
        {{ neardup.listed_word('dispute', 'frame') }} as dispute,
        {{ neardup.listed_word('limit', 'headings') }} is not null
        -- A heading that opens with a preposition says when, where or for whom its text holds.
        or {{ neardup.listed_among('preposition', "' ' || heading_openers || ' '") }} is not null
        or is_one_of_several_cases
        or regexp_matches(headings, '\pL [^#\pL]*\pN')
        or {{ neardup.listed_word('status', 'headings') }} is not null
        or {{ neardup.listed_word('banner', 'headings') }} is not null as is_under_a_limit,
        {{ neardup.listed_word('limit', "turn || ' ' || rest_of_sentence") }} is not null
        or {{ neardup.listed_word('magnitude', 'turn') }} is not null as is_turned
    from worded
),

doubted as (
    select
        *,
        case
            when gap is not null
                then 'the shorter text lacks words from the middle of the longer: ' || {{ neardup.quoted('gap') }}
            -- A copyright notice is no banner, and nor is the rest of a sentence that was cut.
            when
                banner_word is not null
                or (
                    words_before < {{ banner_words.before }} and words_after < {{ banner_words.after }}
                    and not (
                        words_before = 0
                        and (
                            regexp_matches(text_after, '(?i)^[^\pL\pN©]*(©|copyright|\(c\) \d)')
                            or (ending = 'cut' and (is_marked_as_cut or regexp_matches(text_after, '^,?\s?\p{Ll}')))
                        )
                    )
                )
                then
                    'what the longer text adds may be a banner: '
                    || {{ neardup.quoted(neardup.single_spaced('text_before || text_after')) }}
            when dispute is not null
                then 'the longer text may dispute the shorter: it says ' || {{ neardup.quoted('dispute') }}
            when is_enclosed then 'the longer text only quotes the shorter, and may not agree with it'
            when has_a_lead_in or is_under_a_limit or coalesce(governing_sentence, remark) is not null
                then
                    'the shorter text lacks what governs it: ' || {{ neardup.quoted(neardup.single_spaced(
                        'coalesce(if(is_under_a_limit, headings, governing_sentence), remark, sentence_before)'
                    )) }}
            when not starts_a_sentence
                then
                    'the shorter text starts in the middle of a sentence, after '
                    || {{ neardup.quoted(neardup.single_spaced('right(text_before, 40)')) }}
            -- A figure, unit, sign, code or address may be cut short, where a plain word cannot be mistaken.
            when
                ending = 'false stop' or is_turned or starts_with(text_after, '-')
                or (
                    ending = 'cut'
                    and regexp_matches(at_cut, '[\pN\pS/\\_@%#=]|\pL[.:]\pL|\pL\p{Lu}|(^| )(-|\p{Lu}\b)|[-?]$')
                )
                then
                    'where the shorter text ends, the longer goes on '
                    || {{ neardup.quoted(neardup.single_spaced('left(text_after, 80)')) }}
            when not has_known_words and (words_before > 0 or ending != 'cut')
                then 'the longer text may disown the shorter, in a language for which there are no word lists'
            when is_newer and ending = 'sentence' and (names_agree or (words_before = 0 and not names_conflict))
                then 'the shorter text is a newer one with the same title or opening, which may have removed a step'
        end as doubt
    from looked_up
)

select
    a_doc_id,
    b_doc_id,
    if(doubt is null, 'merge', 'review') as decision,
    coalesce(
        doubt, format('it is an unbroken part of the fuller text, which has {} more words', words_before + words_after)
    ) as reason
from doubted
