{{ config(materialized='ephemeral') }}

with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

stand_in_texts as (
    select * from {{ ref('neardup', 'stand_in_texts') }}
)

select
    pair_evidence.a_chunk,
    pair_evidence.b_chunk,
    'exclude' as action,
    if(
        stand_in_texts.is_blank,
        'there is no text to compare',
        format('the text is a stand-in: it is short, and stands under {} titles', stand_in_texts.title_count)
    ) as reason
from pair_evidence
inner join stand_in_texts on pair_evidence.a_hash = stand_in_texts.text_hash
where pair_evidence.a_hash = pair_evidence.b_hash
