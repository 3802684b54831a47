{{ config(materialized='neardup_view') }}

with signal_values as (
    select * from {{ ref('neardup', 'signal_values') }}
),

score_weights as (
    select * from {{ ref('neardup', 'score_weights') }}
),

whole_findings as (
    select * from {{ ref('neardup', 'whole_findings') }}
),

terms as (
    select * from signal_values
    union all
    select distinct
        a_doc_id,
        b_doc_id,
        'intercept' as signal,
        1 as value
    from signal_values
)

select
    terms.a_doc_id,
    terms.b_doc_id,
    terms.signal,
    terms.value,
    score_weights.weight,
    -- A decimal, so that the order of a sum cannot move a pair across a band edge.
    cast(coalesce(score_weights.weight * (terms.value - score_weights.centre), 0) as decimal(18, 6)) as contribution
from terms
inner join whole_findings on terms.a_doc_id = whole_findings.a_doc_id and terms.b_doc_id = whole_findings.b_doc_id
inner join score_weights
    on terms.signal = score_weights.signal and {{ neardup.fold_of('whole_findings.pair_key') }} = score_weights.fold
