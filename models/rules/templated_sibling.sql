{{ config(materialized='ephemeral') }}

with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

residual_tests as (
    select * from {{ ref('neardup', 'residual_tests') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
)

select
    pair_evidence.a_chunk,
    pair_evidence.b_chunk,
    'exclude' as action,
    format(
        'they share a template: without boilerplate the score falls from {:.2f} to {:.2f}',
        residual_tests.scores.raw_score, residual_tests.scores.residual_score
    ) as reason
from pair_evidence
inner join residual_tests
    on pair_evidence.a_chunk = residual_tests.a_chunk and pair_evidence.b_chunk = residual_tests.b_chunk
cross join settings
where
    residual_tests.scores.raw_score - residual_tests.scores.residual_score > settings.max_score_drop
    -- A rewrapped copy loses other lines than its original does, which lowers the score and means nothing.
    and pair_evidence.words_differ
