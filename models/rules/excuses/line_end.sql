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
        (
            regexp_replace(a_text, '(\p{L})[-‐\x{AD}][ \t\r]*\n\s*([\p{Ll}\p{Lo}])', '\1\2', 'g')
            = regexp_replace(b_text, '(\p{L})[-‐\x{AD}][ \t\r]*\n\s*([\p{Ll}\p{Lo}])', '\1\2', 'g')
            -- In an address or a file's name, a hyphen is part of the name wherever the line breaks.
            and not regexp_matches(
                regexp_extract(text_before, '\S*$') || a_text || regexp_extract(text_after, '^\S*'),
                '\w[@_]\w|\w\.\p{Ll}|://'
            )
        )
        or (
            regexp_matches(a_text, '^https?')
            and regexp_replace(a_text, '\s*\n\s*', '', 'g') = regexp_replace(b_text, '\s*\n\s*', '', 'g')
        )
    )
