with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number
from differences
where
    (kind = 'address spelling' and context != 'code')
    or (kind = 'link definition' and is_one_sided)
    or (
        kind = 'link target'
        and is_one_sided
        and (not other_has_kind or (a_format != b_format and not contains(a_text || b_text, ':')))
    )
