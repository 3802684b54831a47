with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number
from differences
where
    kind in ('cell border', 'table edge')
    or (kind = 'cell' and is_one_sided and not other_has_kind)
    or (kind = 'columns' and not other_has_kind and (context != 'code' or 'pdf' in (a_format, b_format)))
