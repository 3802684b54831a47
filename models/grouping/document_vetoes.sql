{{ config(materialized='ephemeral') }}

with overrides as (
    select * from {{ ref('neardup', 'overrides') }}
    where verdict = 'never'
),

compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

standing_objections as (
    select * from {{ ref('neardup', 'standing_objections') }}
),

refused as (
    select compared_pairs.document_pair_id from compared_pairs
    semi join overrides using (pair_key)
),

-- A no to two passages is about their documents only where one is the other's closest match there.
counterparts as (
    select
        document_pair_id,
        pair_key,
        a_hash,
        b_hash
    from compared_pairs
    semi join refused using (document_pair_id)
    qualify
        rank() over (partition by a_chunk, b_doc_id order by score desc) = 1
        or rank() over (partition by b_chunk, a_doc_id order by score desc) = 1
),

vetoes as (
    select
        counterparts.document_pair_id,
        overrides.reason as refusal
    from counterparts
    inner join overrides on {{ neardup.is_overridden('counterparts') }}
    union all by name
    select
        document_pair_id,
        rule || ': ' || reason as exclusion
    from standing_objections
    where action = 'exclude' and is_about_place
)

select
    document_pair_id as pair_id,
    min(refusal) as refusal,
    min(exclusion) as exclusion
from vetoes
group by document_pair_id
