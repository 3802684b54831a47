with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

targets as (
    select
        *,
        regexp_extract(text_before, '([^\[`\s]+)`?\]\($', 1) as shown,
        if(contains(a_text, '://'), a_text, b_text) as full_address,
        regexp_replace(if(contains(a_text, '://'), b_text, a_text), '^(\.{0,2}/)*([^#])', '/\2') as own_address
    from differences
)

select
    a_chunk,
    b_chunk,
    difference_number,
    if(is_one_sided, 'systematic', 'proved') as ground
from targets
where
    (kind = 'address spelling' and text_kind not in ('code', 'diff'))
    or (kind = 'link definition' and is_one_sided)
    or (
        kind = 'link target'
        and is_one_sided
        and (
            is_systematic
            or (is_equivalent and not other_has_kind)
            -- Plain text has no links, and a page that is printed or exported loses those within its site.
            or (a_format != b_format and other_format in ('', 'txt') and places = changed_places)
            or (a_format != b_format and not contains(a_text || b_text, ':'))
        )
    )
    or (
        kind = 'link target'
        and a_format != b_format
        and if(
            is_one_sided,
            -- The address only puts a site before the path that both sides show.
            contains(shown, '/') and ends_with(a_text || b_text, shown),
            -- Printing or exporting a page resolves its relative links.
            contains(full_address, '://') and regexp_matches(own_address, '^[^:]*\w')
            and ends_with(full_address, own_address)
        )
    )
