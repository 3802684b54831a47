with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number
from differences
where
    kind in ('emphasis', 'heading mark', 'code mark', 'quote mark', 'link mark', 'ruler', 'tag', 'escape', 'bullet')
    or (kind = 'list number' and is_one_sided)
