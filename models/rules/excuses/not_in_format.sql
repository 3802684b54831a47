with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number
from differences
where
    a_format != b_format
    and case
        when kind in ('front matter', 'comment')
            then
                is_one_sided
                and other_format not in ('', 'md', 'mdx', 'markdown')
                and not {{ neardup.states_a_status('a_text || b_text') }}
        when kind = 'indentation' then 'pdf' in (a_format, b_format)
    end
