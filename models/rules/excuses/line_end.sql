with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number
from differences
where
    kind = 'words'
    and contains(a_text || b_text, chr(10))
    and (
        regexp_replace(a_text, '(\p{L})[-‐\x{AD}][ \t\r]*\n\s*(\p{L})', '\1\2', 'g')
        = regexp_replace(b_text, '(\p{L})[-‐\x{AD}][ \t\r]*\n\s*(\p{L})', '\1\2', 'g')
        or (
            regexp_matches(a_text, '^https?')
            and regexp_replace(a_text, '\s*\n\s*', '', 'g') = regexp_replace(b_text, '\s*\n\s*', '', 'g')
        )
    )
