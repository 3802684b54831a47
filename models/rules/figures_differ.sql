{{ config(materialized='ephemeral') }}

with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

word_differences as (
    select * from {{ ref('neardup', 'word_differences') }}
),

replaced as (
    select
        a_chunk,
        b_chunk,
        arg_min(a_figures[1], edit_number) as a_figure,
        arg_min(b_figures[1], edit_number) as b_figure
    from word_differences
    where len(a_figures) > 0 and len(b_figures) > 0
    group by a_chunk, b_chunk
),

-- A rewrite moves its figures around, so there the question is whether each side has one that the other lacks.
conflicts as (
    select
        pair_evidence.a_chunk,
        pair_evidence.b_chunk,
        if(pair_evidence.is_same_wording, replaced.a_figure, pair_evidence.a_only_figures[1]) as a_figure,
        if(pair_evidence.is_same_wording, replaced.b_figure, pair_evidence.b_only_figures[1]) as b_figure
    from pair_evidence
    left join replaced on pair_evidence.a_chunk = replaced.a_chunk and pair_evidence.b_chunk = replaced.b_chunk
)

select
    a_chunk,
    b_chunk,
    'exclude' as action,
    'a figure differs: ' || {{ neardup.quoted('a_figure') }}
    || ' against ' || {{ neardup.quoted('b_figure') }} as reason
from conflicts
where a_figure is not null and b_figure is not null
