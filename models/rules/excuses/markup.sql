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
window same_marks as (partition by a_chunk, b_chunk, kind)
-- A mark that moves from some words to others makes a choice, and so does a circle that is filled in.
qualify
    not (
        kind in ('emphasis', 'quote mark')
        and bool_or(a_text = '') over same_marks
        and bool_or(b_text = '') over same_marks
    )
    and not regexp_full_match(a_text || b_text, '[●○■]{2}')
