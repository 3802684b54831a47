with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

sides as (
    select
        *,
        starts_with(a_text, 'ref:') as is_source_a,
        if(is_source_a, a_text, b_text) as source_text,
        if(is_source_a, b_text, a_text) as built_text
    from differences
    where a_format != b_format
),

-- The source names a label, and the built page links to it.
resolved as (
    select *
    from sides
    where
        kind = 'link target'
        and starts_with(source_text, 'ref:')
        and (
            ends_with(built_text, '#' || replace(substr(source_text, 5), '_', '-'))
            or ends_with('/' || built_text, '/' || ltrim(substr(source_text, 5), './') || '.html')
        )
),

link_texts as (
    select sides.*
    from sides
    inner join resolved on sides.a_chunk = resolved.a_chunk and sides.b_chunk = resolved.b_chunk
    where
        sides.kind = 'words'
        and sides.is_one_sided
        and sides.context in ('link', 'code')
        and if(
            resolved.is_source_a,
            sides.a_text = '' and sides.a_start between resolved.a_start - 3 and resolved.a_start,
            sides.b_text = '' and sides.b_start between resolved.b_start - 3 and resolved.b_start
        )
        and not regexp_matches(sides.a_text || sides.b_text, '[\[\]\n]')
),

section_numbers as (
    select *
    from sides
    where
        kind = 'words'
        and is_one_sided
        and other_format in ('md', 'mdx', 'markdown', 'rst', 'adoc', 'asciidoc', 'txt')
        and (
            (regexp_matches(text_before, '(^|\n)#+ $') and regexp_full_match(a_text || b_text, '(\d{1,2}\.)+'))
            -- The full stop before the heading may line up with the number's last.
            or (regexp_full_match(a_text || b_text, '(\.\s+#+ )(\d{1,2}\.)*\d{1,2}') and starts_with(text_after, '. '))
        )
    -- One number is its author's.
    qualify count(*) over (partition by a_chunk, b_chunk) > 1
),

excused as (
    select * from resolved
    union all
    select * from link_texts
    union all
    select * from section_numbers
)

select distinct
    a_chunk,
    b_chunk,
    difference_number,
    'proved' as ground
from excused
