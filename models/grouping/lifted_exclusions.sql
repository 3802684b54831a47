{{ config(materialized='ephemeral') }}

with document_verdicts as (
    select * from {{ ref('neardup', 'document_verdicts') }}
),

compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

standing_objections as (
    select * from {{ ref('neardup', 'standing_objections') }}
),

ends as (
    select
        document_verdicts.*,
        unnest([pairs.a_doc_id, pairs.b_doc_id]) as doc_id,
        unnest([pairs.b_doc_id, pairs.a_doc_id]) as other_id
    from document_verdicts
    inner join compared_pairs as pairs using (pair_id)
    where document_verdicts.decision in ('merge', 'exclude')
),

misplaced as (
    select document_pair_id as pair_id
    from standing_objections
    where action = 'exclude' and is_about_place
)

select
    excluded.pair_id,
    min(approved.other_id) as match_id
from ends as excluded
anti join misplaced on excluded.pair_id = misplaced.pair_id
inner join ends as approved
    on excluded.doc_id = approved.doc_id and approved.decision = 'merge' and approved.basis = 'answer'
inner join ends as other
    on excluded.other_id = other.doc_id and approved.other_id = other.other_id and other.decision = 'merge'
where excluded.decision = 'exclude' and excluded.basis != 'answer'
group by excluded.pair_id
