with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number
from differences
where
    (kind = 'page number' and (is_one_sided or regexp_matches(lower(text_before), 'page|seite|gina')))
    or (kind = 'running line' and is_one_sided and is_in_both)
    or (
        is_one_sided
        and not other_has_kind
        and a_negations + b_negations = 0
        and not {{ neardup.states_a_status('a_text || b_text') }}
        and case kind
            when 'menu' then len(a_figures) + len(b_figures) = 0
            when 'running line'
                then regexp_full_match(
                    a_text || b_text, '((\p{Lu}\p{Ll}+|of|and|the|for|(https?|file)://\S+|[-–—|·•&,.])\s*)+'
                )
        end
    )
