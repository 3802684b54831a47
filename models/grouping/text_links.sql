{{ config(materialized='ephemeral') }}

with accepted_pairs as (
    select * from {{ ref('neardup', 'accepted_pairs') }}
)

select
    level,
    least(a_hash, b_hash) as a_hash,
    greatest(a_hash, b_hash) as b_hash,
    min(score) as score
from accepted_pairs
where accepted_pairs.a_hash != accepted_pairs.b_hash and accepted_pairs.answer_id is null
group by all
