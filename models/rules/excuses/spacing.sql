{%- set unspaced = '\\p{Han}\\p{Hiragana}\\p{Katakana}ー' -%}

with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

seams as (
    select
        *,
        right(text_before, 1) || ' ' || left(text_after, 1) as seam,
        regexp_extract(lower(text_after), '^(%|°|\pL+)') as unit,
        {{ neardup.word_list('opener') }} as openers,
        {{ neardup.word_list('section') }} as sections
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
        when kind = 'line break' then is_systematic
        when kind = 'indentation' then is_systematic and text_kind = 'prose' and not contains(text_after, chr(10))
        when kind != 'spacing' then false
        when regexp_full_match(seam, '[{{ unspaced }}] [{{ unspaced }}]')
            then is_systematic or contains(a_text || b_text, chr(10))
        -- Thai has no spaces between words, and a line may end at any of them.
        when regexp_full_match(seam, '\p{Thai} \p{Thai}') then contains(a_text || b_text, chr(10))
        when regexp_matches(seam, '[，。、！？；：（）「」]') then true
        when regexp_matches(seam, '[{{ unspaced }}]') then regexp_full_match(seam, '[\pL\pN,.!?;:] [\pL\pN,.!?;:]')
        when text_kind != 'prose' then false
        when regexp_matches(text_after, '^\(https?://') then true
        -- A figure and its unit, and either side of a relation between a symbol or a figure and a figure.
        when regexp_matches(seam, '\d [\pL%°]')
            then list_contains({{ neardup.word_list('unit') }}, unit) and not regexp_matches(text_after, '^% ?\d')
        when regexp_matches(seam, '[<>=≤≥±] [^)]| [<>=≤≥±]') or text_before like '%+/-' or text_after like '+/-%'
            then regexp_matches(
                regexp_extract(text_before, '\S+ ?[<>=≤≥±+/-]*$') || regexp_extract(text_after, '^[<>=≤≥±+/-]* ?\S+'),
                '((^|[^\w-])(\pL[a-z]{0,3}|[A-Z]{2})\d?|[\d%)>]) ?([<>]?= ?[-−]?|[<>≤≥±] ?|\+/- ?)(\.?\d|S[DE])'
            )
        -- A stop or a colon also joins the parts of a name, so the words must show a new sentence or a label.
        when regexp_matches(seam, '[.:] [\p{Lu}©]')
            then
                regexp_matches(text_after, '^(©|\p{Lu}[\pL ]+:)')
                or list_contains(openers, lower(regexp_extract(text_after, '^\p{Lu}\p{Ll}*\s')[:-2]))
                or list_contains(sections, lower(regexp_extract(text_before, '(\pL+):$', 1)))
        else
            protected_token is null
            -- Against a word, a letter in brackets is its ending, as in time(s), and apart from it a unit or an item.
            and not regexp_matches(text_after, '^\(\pL{1,2}\)')
            -- Several commas with no space make one value.
            and not regexp_matches(right(text_before, 20) || left(text_after, 20), ',\pL+,\pL')
            and (
                regexp_matches(seam, '[,;] \pL|[!?] \p{Lu}|\pL [,;:!?()]|> \)|\( \pL|[«] .|. [»]')
                or (regexp_matches(text_before, '\pL$') and regexp_matches(text_after, '^\.(\s+\p{Lu}\p{Ll})'))
            )
    end
