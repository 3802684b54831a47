with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

boilerplate_lines as (
    select * from {{ ref('neardup', 'boilerplate_lines') }}
)

select
    a_chunk,
    b_chunk,
    difference_number,
    'systematic' as ground
from differences
where
    kind in ('page number', 'running line', 'menu')
    and case
        when not is_one_sided then false
        when kind = 'page number' then true
        -- The title again, or what a browser stamps on a printout.
        when kind = 'running line'
            then
                is_in_both or (
                    not other_has_kind
                    and regexp_full_match(a_text || b_text, '(https?|file)://\S+|\d+/\d+/\d+,? \d+:\d+( [AP]M)?')
                )
        when kind = 'menu' and not other_has_kind and len(a_figures) + len(b_figures) + a_negations + b_negations = 0
            then
                a_text || b_text in (select boilerplate_lines.line from boilerplate_lines)
                or list_has_all({{ neardup.word_list('menu') }}, regexp_extract_all(lower(a_text || b_text), '\pL+'))
                and not (regexp_matches(text_before, '\pL') and {{ neardup.is_pointed_to() }})
    end
