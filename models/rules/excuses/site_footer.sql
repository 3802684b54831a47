with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number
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
    and not {{ neardup.states_a_status('a_text || b_text') }}
