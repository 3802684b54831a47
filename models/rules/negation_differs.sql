{{ config(materialized='ephemeral') }}

with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

word_differences as (
    select * from {{ ref('neardup', 'word_differences') }}
),

negated as (
    select
        a_chunk,
        b_chunk,
        arg_min(if(a_negations > b_negations, a_words, b_words), edit_number) as words
    from word_differences
    where a_negations != b_negations
    group by a_chunk, b_chunk
)

select
    pair_evidence.a_chunk,
    pair_evidence.b_chunk,
    'exclude' as action,
    case
        when pair_evidence.is_same_wording
            then 'only one text has the negation in ' || {{ neardup.quoted('negated.words') }}
        else format(
            'the negations differ: {} against {}',
            coalesce(list_aggregate(pair_evidence.a_negations[:6], 'string_agg', ', '), 'no negation'),
            coalesce(list_aggregate(pair_evidence.b_negations[:6], 'string_agg', ', '), 'no negation')
        )
    end as reason
from pair_evidence
left join negated on pair_evidence.a_chunk = negated.a_chunk and pair_evidence.b_chunk = negated.b_chunk
where
    if(
        pair_evidence.is_same_wording,
        negated.words is not null,
        -- A rewrite moves its negations around, so there they are counted.
        len(pair_evidence.a_negations) != len(pair_evidence.b_negations)
    )
