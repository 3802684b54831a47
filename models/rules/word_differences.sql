with judged_differences as not materialized (
    select * from {{ ref('neardup', 'judged_differences') }}
),

wanted as materialized (
    select
        judged_key,
        {{ neardup.key_of('judged_key', neardup.code_key()) }} as reuse_key
    from (select distinct reuse_key as judged_key from judged_differences) as pairs
),

kept as (
    {{ neardup.stored_keys(this, 'wanted') }}
),

missing as (
    select wanted.* from wanted
    anti join kept on wanted.reuse_key = kept.reuse_key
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
    exact_cause as description,
    missing.reuse_key
from judged_differences
inner join missing on judged_differences.reuse_key = missing.judged_key
where
    (excuse is null or general_cause = {{ neardup.typo_cause() }})
    and judged_differences.kind not in ('rewritten', 'column')
{{ neardup.and_stored_rows('kept') }}
