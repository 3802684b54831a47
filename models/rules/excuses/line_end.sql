with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

broken as (
    select
        *,
        {{ neardup.word_list('prefix') }} as prefixes,
        regexp_extract_all(lower(if(contains(a_text, chr(10)), a_text, b_text)), '[\pL\pM]+') as halves,
        kind = 'words'
        and text_kind = 'prose'
        and regexp_replace(a_text, '(\pL)[-‐\x{AD}][ \t\r]*\n\s*([\p{Ll}\p{Lo}])', '\1\2', 'g')
        = regexp_replace(b_text, '(\pL)[-‐\x{AD}][ \t\r]*\n\s*([\p{Ll}\p{Lo}])', '\1\2', 'g')
        -- In an address or a name, a hyphen is part of it wherever the line breaks.
        and protected_token is null as is_joined,
        case
            -- A line may end at a word's own hyphen, or at a slash.
            when kind = 'spacing'
                then
                    (text_kind = 'prose' or regexp_matches(text_before, '\s`+[^`\n]+$'))
                    and regexp_matches(right(text_before, 2) || left(text_after, 1), '^\pL[-‐/–—]|^\d-\pL')
            when regexp_matches(a_text, '^https?://')
                then
                    regexp_replace(a_text, '([-/_?&=#.])[ \t\r]*\n\s*', '\1', 'g')
                    = regexp_replace(b_text, '([-/_?&=#.])[ \t\r]*\n\s*', '\1', 'g')
            else
                is_joined and (
                    contains(a_text || b_text, chr(173))
                    or not list_has_all(list_concat(known_words, {{ neardup.word_list('prefix') }}), halves)
                    and list_contains(known_words, array_to_string(halves, '')) and length(halves[-1]) > 2
                    or not list_has_any(known_words, halves)
                )
        end as is_proved
    from differences
    where
        kind in ('words', 'spacing') and contains(a_text || b_text, chr(10))
        and (kind = 'spacing' or regexp_matches(a_text || b_text, '[-‐\x{AD}][ \t\r]*\n|^https?://'))
)

select
    a_chunk,
    b_chunk,
    difference_number,
    if(is_proved, 'proved', 'systematic') as ground
from broken
where
    is_proved
    -- A text that is hyphenated throughout has halves that are words. But a prefix may make another word of the second.
    or (
        is_joined and is_systematic
        and not (list_contains(prefixes, halves[1]) and coalesce(list_contains(known_words, halves[2]), true))
    )
