{{ config(materialized='ephemeral') }}

with judged_differences as (
    select * from {{ ref('neardup', 'judged_differences') }}
),

pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

cause_answers as (
    select * from {{ ref('neardup', 'answers') }}
    where kind = 'cause'
),

unexcused as (
    select
        a_chunk,
        b_chunk,
        unnest([exact_cause, general_cause]) as cause
    from judged_differences
    where excuse is null
)

select
    unexcused.a_chunk,
    unexcused.b_chunk,
    'exclude' as action,
    min(format('{} answered that this matters: {}', cause_answers.labeller, cause_answers.cause)) as reason
from unexcused
inner join cause_answers on unexcused.cause = cause_answers.cause
inner join pair_evidence on unexcused.a_chunk = pair_evidence.a_chunk and unexcused.b_chunk = pair_evidence.b_chunk
where cause_answers.verdict = 'matters' and pair_evidence.is_same_wording
group by unexcused.a_chunk, unexcused.b_chunk
