{#- Any capitalised word may be news, so a name must end in a kind of owner, as in Quay Press, or go on from a kind of
    body, as in Society for Endocrinology. A place may follow. -#}
{%- set owner = '([NP+&]*k?[ob]([.+&]*[obP])*|[NP+]*(jP)?b(j+[NPob]{1,3})+|N{1,2}P)([.+]*P)*' -%}

with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

notices as (
    select
        *,
        {{ neardup.word_list('notice') }} as notice_words,
        {{ neardup.word_list('owner') }} as owner_words,
        {{ neardup.word_list('body') }} as body_words,
        {{ neardup.word_list('place') }} as place_words,
        list_concat({{ neardup.word_list('preposition') }}, {{ neardup.word_list('minor') }}) as small_words,
        regexp_extract_all(
            regexp_replace(a_text || b_text, '(?i)all rights reserved', '®', 'g'),
            '\([cC]\)|([A-Z]\.)+|[\pL\d''’]+(\(s\))?|\n\s*\n|\S'
        ) as words
    from differences
    where
        is_one_sided
        and word_count <= 30
        and a_negations + b_negations = 0
        and if(
            kind = 'running line',
            not other_has_kind,
            kind = 'words' and text_kind != 'code' and not regexp_matches(text_after, '[\pL\pN]')
            and regexp_matches(a_text || b_text, '(?i)^(copyright:?\s*)*(©|(copyright|\(c\)).*(19|20)\d\d)')
        )
),

-- A letter for each word: k of a notice, j joining, o or b a kind of owner, P a place, N a name, r all rights reserved.
shaped as (
    select
        *,
        array_to_string([
            case
                when word in ('.', ';', ':') or trim(word, e' \t\r\n') = '' then '.'
                when word = '®' then 'r'
                when word in ('of', 'for', 'the', 'The', 'de') then 'j'
                when word in ('&', 'and') then '&'
                when word in (',', '+', '-', '–') then '+'
                when list_contains(body_words, lower(word)) then 'b'
                when list_contains(owner_words, replace(replace(lower(word), '.', ''), '(s)', 's')) then 'o'
                when list_contains(notice_words, lower(word)) or regexp_full_match(word, '©|\([cC]\)|(19|20)\d\d')
                    then 'k'
                when list_contains(place_words, lower(word)) then 'P'
                -- These make a statement of a name: Sold To Quay Ltd.
                when list_contains(small_words, lower(word)) then '?'
                when regexp_matches(word, '^\p{Lu}') then 'N'
                else '?'
            end for word in words
        ], '') as shape
    from notices
)

select
    a_chunk,
    b_chunk,
    difference_number,
    'proved' as ground
from shaped
where
    (
        regexp_full_match(shape, '[kj.+]*{{ owner }}(([.+]*k[kj]*|&){{ owner }})*[kj.r]*')
        or (kind = 'words' and regexp_full_match(shape, '[kj.+]*([NP]|[NP]{1,3}\.?r)?[kj.r]*'))
    )
    and not {{ neardup.states_a_status('a_text || b_text') }}
    and not (kind = 'words' and {{ neardup.is_pointed_to() }})
    -- After (b), this (c) is a list's.
    and not (starts_with(a_text || b_text, '(c)') and contains(coalesce(surroundings, ''), '(b)'))
