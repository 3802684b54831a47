with judged_differences as (
    select * from {{ ref('neardup', 'judged_differences') }}
)

select
    a_chunk,
    b_chunk,
    row_number() over (partition by a_chunk, b_chunk order by difference_number) as edit_number,
    case
        when is_moved then 'moved'
        when not is_one_sided then 'swapped'
        when is_at_end then 'added at an end'
        else 'added inside'
    end as kind,
    {% for side in ['a', 'b'] -%}
        array_to_string(string_split({{ neardup.single_spaced(side ~ '_text') }}, ' ')[:40], ' ') as {{ side }}_words,
    {% endfor -%}
    greatest(word_count, 1) as word_count,
    a_figures,
    b_figures,
    a_negations,
    b_negations,
    excuse is not null as is_typo,
    exact_cause as description
from judged_differences
where
    (excuse is null or general_cause = {{ neardup.typo_cause() }})
    and judged_differences.kind not in ('rewritten', 'column')
