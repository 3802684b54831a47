with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

respelt as (
    select
        *,
        {{ neardup.word_list('free') }} as free_words,
        regexp_extract(lower(text_before), '(\pL+)[.:]?\s$', 1) as word_before,
        regexp_extract(lower(text_after), '^\s?([\pL\pM]+|[%°])', 1) as word_after,
        regexp_matches(a_text || 'x' || b_text, '\d[^\dx]\d{3}') as is_grouped,
        regexp_matches(text_before, '\p{Sc} ?$') or regexp_matches(text_after, '^\s?\p{Sc}') as is_money
    from differences
    where
        kind in ('date spelling', 'number spelling') and is_equivalent and text_kind not in ('code', 'diff')
        -- A full-width comma parts clauses, and groups no digits.
        and not contains(a_text || b_text, '，')
),

-- A day may be the number of what stands before it, as in gate 5 May, and a year the count of what follows.
dates as (
    select * from respelt
    where
        kind = 'date spelling'
        and not regexp_matches(text_before, '\d[-–]$')
        and (
            not regexp_matches(greatest(a_text, b_text), '^\pL') and regexp_matches(a_text, '\d{4}|^[^a-zA-Z]*$')
            or not regexp_matches(text_before, '\pL\s$') or list_contains(free_words, word_before)
        )
        and (
            not regexp_matches(greatest(a_text, b_text), ',\s\d{4}$')
            or not regexp_matches(text_after, '^ \p{Ll}') or list_contains(free_words, word_after)
        )
),

-- Separators group the digits of an amount. In a name or a list they are part of it, as in room 2.104.
amounts as (
    select * from respelt
    where
        kind = 'number spelling'
        and is_grouped
        and not regexp_matches(text_before, '[(\[#]$|\pL-$')
        and not list_contains({{ neardup.word_list('numbered') }}, word_before)
        and case
            when is_money or ends_with(a_text, '000') then true
            -- Groups of one width may be a list.
            when regexp_matches(a_text || ' ' || b_text, '(^| )\d{3}[,.]\d{3}') then false
            when list_contains({{ neardup.word_list('unit') }}, word_after) then true
            -- Four digits may be a year, a time or a model.
            when regexp_matches(a_text || ' ' || b_text, '\b(1[89]|20)\d\d\b') then false
            when language = 'en' and regexp_matches(text_before, '\b[Tt]he $|\pL \p{Lu}\p{Ll}+ $') then false
            when regexp_matches(text_before, '= ?$') then true
            when list_contains({{ neardup.word_list('measured') }}, word_before) then true
            -- What it counts comes next.
            when language = 'en' then word_after != '' and not list_contains(free_words, word_after)
            else regexp_matches(text_after, '^(\s[\pL\pM]{4}|\s\p{Lu}|\p{Lo})')
        end
),

-- Other digits, or a zero before a point. Markdown counts a list on by itself, which only a page made from it shows.
figures as (
    select * from respelt
    where
        kind = 'number spelling'
        and not is_grouped
        and (a_format != b_format or not regexp_full_match(a_text || ' ' || b_text, '1 [0-9]+|[0-9]+ 1'))
),

excused as (
    select * from dates
    union all
    select * from amounts
    union all
    select * from figures
)

select
    a_chunk,
    b_chunk,
    difference_number,
    'proved' as ground
from excused
