with compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

alignments as (
    select * from {{ ref('neardup', 'alignments') }}
),

listed as (
    select
        diff_key,
        generate_subscripts(alignment.differences, 1) as difference_number,
        unnest(alignment.differences, recursive := true)
    from alignments
),

named as (
    select
        *,
        (a_text = '') != (b_text = '') as is_one_sided,
        case
            when kind = 'rewritten' then 'the wording is another'
            when kind = 'words' and a_negations != b_negations then 'a negation is added or removed'
            when kind = 'words' and len(a_figures) > 0 and len(b_figures) > 0 then 'a figure is replaced'
            when is_moved then 'words are in another order'
            when kind = 'words'
                then
                    if(is_one_sided, 'only one side has some words', 'some words are replaced')
                    || if(len(a_figures) + len(b_figures) > 0, ' with a figure', '')
                    || if(is_one_sided and is_at_end, ' at an end', '')
            when kind = 'case' and is_in_capitals then {{ neardup.capitals_cause() }}
            when is_one_sided then 'only one side has some ' || kind
            else 'the sides differ in ' || kind
        end || if(context = 'code', ', in code', '') as general_cause,
        case
            when kind = 'rewritten' then general_cause
            when kind in ('spacing', 'columns', 'indentation')
                then format(
                    'the sides differ in {} between {} and {}', kind,
                    {{ neardup.cited("regexp_extract(text_before, '(\\S+)\\s*$', 1)") }},
                    {{ neardup.cited("regexp_extract(text_after, '\\S+')") }}
                )
            when is_one_sided then 'only one side has ' || {{ neardup.cited('a_text || b_text') }}
            else
                {{ neardup.cited('least(a_text, b_text)') }}
                || ' against ' || {{ neardup.cited('greatest(a_text, b_text)') }}
        end || if(context = 'code' and kind != 'rewritten', ', in code', '') as exact_cause
    from listed
)

select
    compared_pairs.a_chunk,
    compared_pairs.b_chunk,
    named.* exclude (diff_key),
    {{ neardup.file_format('compared_pairs.a_doc_id') }} as a_format,
    {{ neardup.file_format('compared_pairs.b_doc_id') }} as b_format,
    if(named.a_text = '', a_format, b_format) as other_format
from compared_pairs
inner join named on compared_pairs.diff_key = named.diff_key
