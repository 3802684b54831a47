{%- set unspaced = '\\p{Han}\\p{Hiragana}\\p{Katakana}ー' -%}

with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

seams as (
    select
        *,
        right(text_before, 1) || ' ' || left(text_after, 1) as seam,
        regexp_extract(lower(text_after), '^(%|°|\pL+)') as unit
    from differences
    where kind in ('spacing', 'line break', 'indentation')
)

select
    a_chunk,
    b_chunk,
    difference_number,
    if(is_systematic, 'systematic', 'proved') as ground
from seams
where
    text_kind not in ('code', 'diff')
    and case
        when kind in ('line break', 'indentation') then is_systematic
        when kind != 'spacing' then false
        when regexp_full_match(seam, '[{{ unspaced }}] [{{ unspaced }}]')
            then is_systematic or contains(a_text || b_text, chr(10))
        -- Thai has no spaces between words, and a line may end at any of them.
        when regexp_full_match(seam, '\p{Thai} \p{Thai}') then contains(a_text || b_text, chr(10))
        when regexp_matches(seam, '[，。、！？；：（）「」]') then true
        when regexp_matches(seam, '[{{ unspaced }}]') then regexp_full_match(seam, '[\pL\pN,.!?;:] [\pL\pN,.!?;:]')
        when text_kind != 'prose' then false
        when regexp_matches(text_after, '^\(https?://') then true
        -- A figure and its unit, and either side of a relation.
        when regexp_matches(seam, '\d [\pL%°]') then list_contains({{ neardup.word_list('unit') }}, unit)
        when regexp_matches(text_before, '([\pL\pN)%] ?)([<>=≤≥±]|[<>]=|\+/-)$')
            then regexp_matches(text_after, '^([-−]?\.?\d|\pL)')
        when regexp_matches(text_after, '^([<>=≤≥±]|[<>]=|\+/-) ?([-−]?\.?\d|\pL)') then true
        -- The end of a sentence or a label.
        when regexp_matches(text_before, '(\pL\pL|[\d)%])[.:]$') and regexp_matches(text_after, '^[\p{Lu}©]')
            then regexp_matches(text_before, '\pL\pL.$') or regexp_matches(text_after, '^\p{Lu}\p{Ll}+\b')
        else
            protected_token is null
            and (
                regexp_matches(seam, '[,;:!?)] \pL|\pL [,;:!?()]|> \)|\( \pL|[«] .|. [»]')
                or (regexp_matches(text_before, '\pL$') and regexp_matches(text_after, '^\.(\s+\p{Lu}\p{Ll})'))
            )
    end
