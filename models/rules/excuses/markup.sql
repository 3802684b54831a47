with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

marks as (
    select
        *,
        if(a_text = '', b_format, a_format) as own_format
    from differences
)

select
    a_chunk,
    b_chunk,
    difference_number,
    if(is_equivalent, 'proved', 'systematic') as ground
from marks
where
    kind in (
        'emphasis', 'heading mark', 'code mark', 'quote mark', 'link mark', 'ruler', 'tag', 'escape', 'bullet',
        'list number'
    )
    and not (kind = 'list number' and not is_one_sided)
    and case
        when text_kind in ('code', 'diff') and (a_format = b_format or own_format in ('', 'txt', 'eml')) then false
        when is_equivalent then true
        -- A mark of quotation says who wrote a line, unless it sets off a passage of a page.
        when kind = 'quote mark' and own_format in ('', 'txt', 'eml') then false
        -- Plain text has no headings, and there a hash may switch a line off.
        when kind = 'heading mark' and own_format = 'txt' then false
        -- A circle that is filled in marks a choice.
        when regexp_full_match(a_text || b_text, '[●■•][○◦]|[○◦][●■•]') then false
        -- Each format has its own notation for these, or none. A printed page shows no heading's level.
        when a_format != b_format and kind in ('code mark', 'ruler', 'tag', 'escape')
            then is_one_sided and not is_moved
        when a_format != b_format and kind = 'heading mark' and 'pdf' in (a_format, b_format) then true
        when a_format != b_format and (not is_one_sided or other_format in ('', 'txt')) then places = changed_places
        -- No converter turns bold into italics.
        when kind = 'emphasis' and not is_one_sided then false
        else is_systematic and text_kind = 'prose' and kind != 'quote mark'
    end
