with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number
from differences
where
    kind = 'case'
    and context = 'heading'
    and (is_in_capitals or substr(a_text, 2) = substr(b_text, 2))
    -- The side with fewer capitals is an ordinary word, and too long or too common to be a symbol.
    and regexp_full_match(
        greatest(a_text, b_text),
        '\p{Ll}{2,}|\p{Lu}\p{Ll}{2,}|a|An|As|At|Be|By|Do|Go|If|In|Is|It|My|No|Of|On|Or|To|Up|We'
    )
