with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number
from differences
where
    kind in ('date spelling', 'number spelling')
    and context != 'code'
    -- One comma may be a decimal mark in another language, or part two numbers in brackets.
    and (
        not regexp_full_match(least(a_text, b_text), '-?\d+,\d{3}')
        or ({{ neardup.is_in_english() }} and not regexp_matches(text_before, '[(\[]$'))
    )
