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
        'they are neighbours in the stream {}, at {} and {}',
        pair_evidence.a_batch_id, pair_evidence.a_ordinal, pair_evidence.b_ordinal
    ) as reason
from pair_evidence
cross join settings
where
    pair_evidence.a_batch_id = pair_evidence.b_batch_id
    and abs(pair_evidence.a_ordinal - pair_evidence.b_ordinal) <= settings.stream_distance
