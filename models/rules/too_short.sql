{{ config(materialized='ephemeral') }}

with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
)

select
    pair_evidence.a_chunk,
    pair_evidence.b_chunk,
    'exclude' as action,
    format(
        'one text has {} tokens, and under {} is too little to judge',
        least(pair_evidence.a_tokens, pair_evidence.b_tokens), settings.min_tokens
    ) as reason
from pair_evidence
cross join settings
where
    least(pair_evidence.a_tokens, pair_evidence.b_tokens) < settings.min_tokens
    and not (pair_evidence.level = 'document' and pair_evidence.rung = 'exact')
