{{ config(materialized='ephemeral') }}

with judged_differences as (
    select * from {{ ref('neardup', 'judged_differences') }}
),

compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

held as (
    select
        compared_pairs.pair_id,
        compared_pairs.is_near_copy,
        arg_min(
            judged.exact_cause || ': ' || {{ neardup.quoted('judged.a_text') }}
            || ' against ' || {{ neardup.quoted('judged.b_text') }},
            judged.difference_number
        ) as reason
    from judged_differences as judged
    inner join compared_pairs using (a_chunk, b_chunk)
    where judged.context = 'column' and judged.excuse is null
    group by compared_pairs.pair_id, compared_pairs.is_near_copy
)

-- A chunk carries its row's columns, so the chunks of two such copies stay too.
select
    pairs.a_chunk,
    pairs.b_chunk,
    'review' as action,
    held.reason
from compared_pairs as pairs
inner join held on pairs.document_pair_id = held.pair_id
where pairs.is_compared and (pairs.level = 'document' or (pairs.level = 'chunk' and held.is_near_copy))
