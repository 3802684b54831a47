with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number
from differences
where
    context != 'code'
    and (
        kind = 'typography'
        or (is_one_sided and regexp_full_match(a_text || b_text, '[®™¶\p{Cf}\x{FE0F}]+'))
        or (least(a_text, b_text) in ('(c)', '(C)') and greatest(a_text, b_text) = '©')
    )
