with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number,
    -- A format's own rules say that these write the same characters.
    if(kind in ('symbol', 'spacing'), 'proved', 'systematic') as ground
from differences
where
    a_format != b_format
    and case
        when kind in ('front matter', 'comment')
            then
                is_one_sided
                and other_format not in ('', 'md', 'mdx', 'markdown')
                and not {{ neardup.states_a_status('a_text || b_text') }}
                -- Each key of front matter is meant for the tool that builds the page.
                and (kind = 'comment' or list_has_all(
                    {{ neardup.word_list('directive') }},
                    regexp_extract_all(replace(lower(a_text || b_text), '_', ' '), '(?m)^(\w[\w ]*?) ?[:=]', 1)
                ))
        -- Other formats say which colours are a highlighter's, and their readers leave those out.
        when kind = 'picture' then regexp_full_match(a_text || b_text, '!\[colours of code\]\(highlighted:\w+\)')
        when kind = 'indentation'
            then
                text_kind not in ('code', 'diff')
                and ('pdf' in (a_format, b_format) or places > 0 and text_kind = 'prose')
        -- A page wraps what is too long for it, and Markdown joins the lines of a paragraph.
        when kind = 'line break'
            then
                not is_moved and text_kind != 'code' and not regexp_matches(a_text || b_text, '\n\s*\n')
                and if(contains(a_text, chr(10)), a_format, b_format) in ('md', 'mdx', 'markdown', 'rst', 'adoc')
                or if(contains(a_text, chr(10)), a_format, b_format) = 'pdf'
        -- Converters expand tabs.
        when kind = 'columns' then contains(a_text, chr(9)) != contains(b_text, chr(9))
        when kind = 'symbol'
            then
                a_text || b_text = '\'
                and context != 'code'
                and if(a_text = '', b_format, a_format) in ('md', 'mdx', 'markdown')
                and regexp_matches(text_after, '^[[:punct:]]')
                -- Inside a word, Markdown needs none, and a pattern does.
                and not regexp_matches(right(text_before, 1) || text_after, '^\w.\w')
        -- A printed page wraps code after a hyphen, and its text does not count spaces.
        when kind = 'spacing'
            then
                ends_with(text_before, '-')
                and (
                    (a_format = 'pdf' and contains(a_text, chr(10)) and b_text = '')
                    or (b_format = 'pdf' and contains(b_text, chr(10)) and a_text = '')
                )
    end
