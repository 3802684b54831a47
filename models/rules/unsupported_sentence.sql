{{ config(materialized='ephemeral') }}

with sentence_support as (
    select * from {{ ref('neardup', 'sentence_support') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
)

select
    sentence_support.a_chunk,
    sentence_support.b_chunk,
    'review' as action,
    format(
        'the other text does not surely support "{}" (entailment {:.3f}, under {})',
        left(sentence_support.sentence, 200), floor(1000 * sentence_support.entailment) / 1000, settings.min_entailment
    ) as reason
from sentence_support
inner join settings on sentence_support.entailment < settings.min_entailment
