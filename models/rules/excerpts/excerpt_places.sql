{{ config(materialized='ephemeral') }}

{% set cut_mark = '(\\.{3}|…+|[\\[(](\\.{3}|…|[^\\])]{0,20}truncated[^\\])]{0,20})[\\])])' %}

with whole_pairs as (
    select * from {{ ref('neardup', 'whole_pairs') }}
    where may_be_excerpt
),

documents as (
    select
        doc_id,
        created_at,
        text
    from {{ ref('neardup', 'documents') }}
),

judged_differences as (
    select * from {{ ref('neardup', 'judged_differences') }}
),

-- Each break is one character, so that wrapping moves nothing: a form feed ends a block. Indentation stays.
sides as materialized (
    select
        *,
        {{ neardup.laid_out('text') }} as lines,
        replace(replace(lines, chr(10), ' '), chr(12), ' ') as line
    from documents
    where doc_id in (select unnest([whole_pairs.a_doc_id, whole_pairs.b_doc_id]) from whole_pairs)
),

pairs as materialized (
    select
        whole_pairs.a_doc_id,
        whole_pairs.b_doc_id,
        whole_pairs.longer_doc_id,
        whole_pairs.names_agree,
        whole_pairs.names_conflict,
        coalesce(shorter.created_at > longer.created_at, false) as is_newer,
        -- A mark that says where a text was cut is no part of it.
        trim(regexp_replace(shorter.line, '^ *{{ cut_mark }}|( ?{{ cut_mark }})+ *$', '', 'gi')) as excerpt,
        regexp_matches(right(shorter.line, 60), '(?i){{ cut_mark }} *$') as is_marked_as_cut,
        strpos(longer.line, excerpt) as first_character
    from whole_pairs
    inner join sides as longer on whole_pairs.longer_doc_id = longer.doc_id
    inner join sides as shorter on whole_pairs.shorter_doc_id = shorter.doc_id
),

verbatim as (
    select
        pairs.*,
        left(longer.lines, pairs.first_character - 1) as text_before,
        substr(longer.lines, pairs.first_character + length(pairs.excerpt)) as text_after,
        cast(null as varchar) as gap
    from pairs
    inner join sides as longer on pairs.longer_doc_id = longer.doc_id
    where pairs.first_character > 0
),

unexcused as (
    select
        pairs.a_doc_id,
        pairs.b_doc_id,
        judged.a_chunk = {{ neardup.whole('pairs.longer_doc_id') }} as is_a_longer,
        if(is_a_longer, judged.a_start, judged.b_start) as start,
        if(is_a_longer, judged.a_text, judged.b_text) as extra,
        judged.is_one_sided and not judged.is_moved and extra != '' as only_adds,
        case
            when not judged.is_at_end then 'middle'
            when regexp_matches(judged.text_before, '[\pL\pN]') then 'end'
            else 'top'
        end as place
    from pairs
    inner join judged_differences as judged
        on
            judged.a_chunk = least({{ neardup.whole('pairs.a_doc_id') }}, {{ neardup.whole('pairs.b_doc_id') }})
            and judged.b_chunk = greatest({{ neardup.whole('pairs.a_doc_id') }}, {{ neardup.whole('pairs.b_doc_id') }})
    where pairs.first_character = 0 and judged.excuse is null and judged.kind != 'column'
),

bounds as (
    select
        a_doc_id,
        b_doc_id,
        max(start + length(extra)) filter (place = 'top') as top_end,
        min(start) filter (place = 'end') as end_start,
        arg_min(extra, start) filter (place = 'middle') as gap
    from unexcused
    group by a_doc_id, b_doc_id
    having bool_and(only_adds)
),

-- The spacing at a bound belongs to what lies outside it.
aligned as (
    select
        pairs.*,
        coalesce(
            left(longer.text, bounds.top_end) || regexp_extract(longer.text[bounds.top_end + 1:], '^[.!?:。]*\s*'), ''
        ) as raw_before,
        coalesce(
            regexp_extract(right(left(longer.text, bounds.end_start), 20), '\s*$')
            || longer.text[bounds.end_start + 1:],
            ''
        ) as raw_after,
        {{ neardup.laid_out('raw_before') }} as text_before,
        {{ neardup.laid_out('raw_after') }} as text_after,
        bounds.gap
    from bounds
    inner join pairs on bounds.a_doc_id = pairs.a_doc_id and bounds.b_doc_id = pairs.b_doc_id
    inner join sides as longer on pairs.longer_doc_id = longer.doc_id
)

select * exclude (longer_doc_id, first_character) from verbatim
where regexp_matches(text_before || text_after, '[\pL\pN]')
union all by name
select * exclude (longer_doc_id, first_character, raw_before, raw_after) from aligned
