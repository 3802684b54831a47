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
    'review' as action,
    format('the texts differ, and only {} tokens remain without boilerplate', pair_evidence.residual_tokens) as reason
from pair_evidence
cross join settings
where
    pair_evidence.residual_tokens < settings.min_tokens
    and (pair_evidence.words_differ or pair_evidence.has_one_sided_boilerplate)
