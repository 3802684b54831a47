with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

respelt as (
    select
        *,
        list_append({{ neardup.word_list('dated') }}, '') as dated
    from differences
    where kind in ('date spelling', 'number spelling') and is_equivalent and text_kind not in ('code', 'diff')
)

select
    a_chunk,
    b_chunk,
    difference_number,
    'proved' as ground
from respelt
where
    -- A day may be the number of what stands before it, as in gate 5 May, and a year the count of what follows.
    not (
        kind = 'date spelling'
        and (
            regexp_matches(text_before, '\d[-–]$')
            or (
                regexp_matches(greatest(a_text, b_text), '^\pL') or not regexp_matches(a_text, '\d{4}|^[^a-zA-Z]*$')
            ) and not list_contains(dated, regexp_extract(lower(text_before), '(\pL+)\s$', 1))
            or regexp_matches(greatest(a_text, b_text), ',\s\d{4}$')
            and not list_contains(dated, regexp_extract(text_after, '^ (\p{Ll}+)', 1))
        )
    )
    -- Separators may be part of a name, as in version 1.250, or part two numbers in brackets.
    and not (
        kind = 'number spelling'
        and regexp_matches(a_text || b_text, '\d[., ]\d{3}')
        and (
            regexp_matches(text_before, '[(\[#]$|\pL-$')
            or list_contains(
                {{ neardup.word_list('numbered') }}, regexp_extract(lower(text_before), '(\pL+)[.:]? $', 1)
            )
        )
    )
    -- Four digits may be a year, or after a name a model, unless a unit or a currency shows an amount.
    and not (
        kind = 'number spelling'
        and list_bool_or([regexp_full_match(side, '[1-9]\d{3}') for side in [a_text, b_text]])
        and regexp_matches(a_text || b_text, '\d\D\d{3}')
        and (
            regexp_matches(a_text || ' ' || b_text, '\b(1[89]\d\d|20[1-9]\d|200[1-9])\b')
            or (language = 'en' and regexp_matches(text_before, '\pL \p{Lu}\p{Ll}+ $'))
        )
        and not regexp_matches(text_before, '[$£€¥₹] ?$')
        and not list_contains({{ neardup.word_list('unit') }}, regexp_extract(lower(text_after), '^ ?(\pL+)', 1))
    )
    -- A full-width comma parts clauses, and groups no digits.
    and not contains(a_text || b_text, '，')
    -- Groups of one width may be a list, as in rooms 101,102, unless the figure is round or a sum of money.
    and not (
        kind = 'number spelling'
        and list_bool_or([regexp_full_match(side, '\d{3}([,.]\d{3})+') for side in [a_text, b_text]])
        and not ends_with(a_text, '000') and not regexp_matches(text_before, '[$£€¥₹] ?$')
    )
