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
        'the other text does not surely support "{}" (entailment {:.2f})',
        left(sentence_support.sentence, 200), floor(100 * sentence_support.entailment) / 100
    ) as reason
from sentence_support
inner join settings on sentence_support.entailment < settings.min_entailment
