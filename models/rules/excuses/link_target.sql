with differences as materialized (
    select * from {{ ref('neardup', 'differences') }}
    where kind in ('address spelling', 'link definition', 'link target')
),

compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

-- The address of another site is a fact, which is lost if the side without it would stay.
lost_addresses as (
    select
        differences.a_chunk,
        differences.b_chunk,
        differences.difference_number
    from differences
    inner join compared_pairs using (a_chunk, b_chunk)
    inner join ranked_documents as a_side on compared_pairs.a_doc_id = a_side.doc_id
    inner join ranked_documents as b_side on compared_pairs.b_doc_id = b_side.doc_id
    where
        differences.kind = 'link target' and differences.is_one_sided and not differences.is_equivalent
        and contains(differences.a_text || differences.b_text, '://')
        and (differences.a_text = '') = (a_side.keeper_rank < b_side.keeper_rank)
),

targets as (
    select
        differences.*,
        regexp_extract(text_before, '([^\[`\s]+)`?\]\($', 1) as shown,
        if(contains(a_text, '://'), a_text, b_text) as full_address,
        regexp_replace(if(contains(a_text, '://'), b_text, a_text), '^(\.{0,2}/)*([^#])', '/\2') as own_address,
        lost_addresses.difference_number is not null as is_lost
    from differences
    left join lost_addresses using (a_chunk, b_chunk, difference_number)
)

select
    a_chunk,
    b_chunk,
    difference_number,
    if(is_one_sided, 'systematic', 'proved') as ground
from targets
where
    -- Between two texts of one format, a link to a built page and one to its source name two files.
    (
        kind = 'address spelling' and text_kind not in ('code', 'diff')
        and (a_format != b_format or regexp_matches(a_text, '\.html?\b') = regexp_matches(b_text, '\.html?\b'))
    )
    or (kind = 'link definition' and is_one_sided)
    or (
        kind = 'link target'
        and is_one_sided
        and not is_lost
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
            if(full_address = a_text, a_format, b_format) in ('pdf', 'docx', 'odt', 'epub')
            and contains(full_address, '://') and regexp_matches(own_address, '^[^:]*\w')
            and ends_with(full_address, own_address)
        )
    )
