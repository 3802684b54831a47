with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number,
    'systematic' as ground
from differences
where
    kind = 'punctuation'
    and is_systematic
    and text_kind = 'prose'
    and regexp_full_match(a_text || b_text, '[.:;。：；]{1,2}|:[-–—]|[-–—]:')
    and regexp_matches(text_before, '[\pL)"”’*`] ?$')
    -- Among bare lines, only a colon says whether a line goes with the one above or the one below.
    and not (contains(a_text || b_text, ':') and regexp_matches(text_before, '\pL\n\pL[^\n]*$'))
    -- A capital that stands alone is a name, as of a drive, and the mark may be part of it.
    and not regexp_matches(text_before, '(^|\s)\p{Lu}$')
    -- After more than a label's few words, a colon in place of a stop makes them govern what follows.
    and (
        is_one_sided or not regexp_matches(a_text || b_text, '[:：]')
        or regexp_matches(text_before, '(\n|[.:)] )([^\s.]+ ){0,3}\S+$') or length(text_before) < 30
    )
    -- In Greek, a semicolon is the question mark.
    and not (contains(a_text || b_text, ';') and regexp_matches(text_before, '[Ά-ώ]'))
    -- French sets a colon apart, but a stop that stands alone names a folder.
    and not (a_text || b_text = '.' and ends_with(text_before, ' '))
