with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number,
    if(is_equivalent, 'proved', 'systematic') as ground
from differences
where
    kind in (
        'emphasis', 'heading mark', 'code mark', 'quote mark', 'link mark', 'ruler', 'tag', 'escape', 'bullet',
        'list number'
    )
    and not (kind = 'list number' and not is_one_sided)
    and case
        when text_kind = 'diff' or (text_kind = 'code' and a_format = b_format) then false
        when is_equivalent then true
        -- Each format has its own notation for these, or none. A printed page shows no heading's level.
        when a_format != b_format and kind in ('code mark', 'ruler', 'tag', 'escape') then is_one_sided
        when a_format != b_format and kind = 'heading mark' and 'pdf' in (a_format, b_format) then true
        when a_format != b_format and (not is_one_sided or other_format in ('', 'txt')) then places = changed_places
        -- These say who wrote a line, and what a command means.
        when kind = 'quote mark' or (kind in ('code mark', 'escape') and text_kind != 'prose') then false
        else is_systematic
    end
