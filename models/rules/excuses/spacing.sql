with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number
from differences
where
    kind = 'spacing'
    and context != 'code'
    and not (ends_with(text_before, '"') or regexp_matches(text_after, '^"([^\p{L}]|$)'))
    and (
        regexp_matches(text_before, '([,;:!?()\[\]<>=+%]|([\p{L}\p{N})]|\+/)-|[^\x00-\x7F\p{L}\p{N}−])$')
        or regexp_matches(text_after, '^([,;:!?()\[\]<>=+%]|\.(\s|$)|[^\x00-\x7F\p{L}\p{N}−])')
        or regexp_matches(right(text_before, 4) || ' ' || left(text_after, 2), '\p{Ll}{3}\. \p{Lu}|\. \p{Lu}\p{Ll}')
        or (regexp_matches(text_before, '\d$') and regexp_matches(text_after, '^(\p{L}|-\d)'))
        or (ends_with(text_before, '/') and contains(a_text || b_text, chr(10)))
        or regexp_matches(right(text_before, 1) || left(text_after, 1), '[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]')
    )
