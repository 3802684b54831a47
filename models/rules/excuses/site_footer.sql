with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

boilerplate_lines as (
    select * from {{ ref('neardup', 'boilerplate_lines') }}
),

footers as (
    select
        *,
        (select string_agg(boilerplate_lines.line, chr(10)) from boilerplate_lines) as shared_lines
    from differences
    where
        kind = 'words'
        and is_one_sided
        -- A page's source cannot have the footer that its site adds.
        and other_format in ('md', 'mdx', 'markdown', 'rst', 'adoc', 'asciidoc', 'txt')
        and regexp_matches(text_before, '\n<footer>\s*[\[#-]*\s*$')
        and regexp_matches(
            a_text || b_text,
            '(?i)©|copyright|last (updated|modified|edited)|(built|created|generated|powered) (by|using|with)'
        )
)

select
    a_chunk,
    b_chunk,
    difference_number,
    'proved' as ground
from footers
where
    -- The site puts each of its lines on other pages too.
    list_bool_and([contains(shared_lines, trim(line)) for line in string_split(a_text || b_text, chr(10))])
    and not {{ neardup.states_a_status('a_text || b_text') }}
