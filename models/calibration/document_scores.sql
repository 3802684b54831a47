{{ config(materialized='ephemeral') }}

with whole_pairs as (
    select * from {{ ref('neardup', 'whole_pairs') }}
),

whole_findings as (
    select * from {{ ref('neardup', 'whole_findings') }}
),

pair_signals as (
    select * from {{ ref('neardup', 'pair_signals') }}
),

signal_contributions as (
    select * from {{ ref('neardup', 'signal_contributions') }}
),

summed as (
    select
        a_doc_id,
        b_doc_id,
        round(1 / (1 + exp(least(-sum(contribution), 50))), 5) as score
    from signal_contributions
    group by a_doc_id, b_doc_id
)

select
    whole_pairs.pair_id,
    whole_pairs.a_doc_id,
    whole_pairs.b_doc_id,
    whole_findings.pair_key,
    summed.score,
    whole_pairs.alike.cosine,
    pair_signals.prior - if(whole_pairs.may_be_rewrite, 0, 3) as prior,
    whole_findings.is_for_score,
    whole_findings.is_for_score and whole_pairs.may_be_rewrite as is_eligible
from whole_pairs
inner join whole_findings on whole_pairs.pair_id = whole_findings.pair_id
inner join pair_signals on whole_pairs.a_doc_id = pair_signals.a_doc_id and whole_pairs.b_doc_id = pair_signals.b_doc_id
left join summed on whole_pairs.a_doc_id = summed.a_doc_id and whole_pairs.b_doc_id = summed.b_doc_id
