with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number,
    'proved' as ground
from differences
where
    kind in ('date spelling', 'number spelling')
    and is_equivalent
    and text_kind not in ('code', 'diff')
    -- In brackets, a comma may part two numbers.
    and not (regexp_matches(text_before, '[(\[]$') and contains(a_text, ',') != contains(b_text, ','))
