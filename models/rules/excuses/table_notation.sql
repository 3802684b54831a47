with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number,
    if(kind in ('cell border', 'table edge'), 'proved', 'systematic') as ground
from differences
where
    case
        when text_kind in ('code', 'diff')
            then kind = 'columns' and not other_has_kind and 'pdf' in (a_format, b_format)
        when kind = 'cell' then is_one_sided and places = changed_places and (is_systematic or a_format != b_format)
        when kind = 'columns' then not other_has_kind
        else kind in ('cell border', 'table edge')
    end
