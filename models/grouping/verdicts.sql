with compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

own_verdicts as (
    select * from {{ ref('neardup', 'own_verdicts') }}
),

document_verdicts as (
    select * from {{ ref('neardup', 'document_verdicts') }}
),

lifted_exclusions as (
    select * from {{ ref('neardup', 'lifted_exclusions') }}
),

standing_objections as (
    select * from {{ ref('neardup', 'standing_objections') }}
),

decided as (
    select
        *,
        decided_by = 'override' and decision = 'merge' as is_approved
    from own_verdicts
    where level != 'document'
    union all by name
    select
        document_verdicts.* replace (
            if(lifted.match_id is null, document_verdicts.decision, 'distinct') as decision,
            document_verdicts.reason || coalesce('; but after review, both match ' || lifted.match_id, '') as reason
        )
    from document_verdicts
    left join lifted_exclusions as lifted using (pair_id)
),

objected as (
    select
        pair_id,
        list(struct_pack(rule, action, reason, is_about_place, holds_for_copies) order by action, rule_number)
            as objections
    from standing_objections
    group by pair_id
)

select
    pair_id,
    pairs.document_pair_id,
    pairs.a_chunk,
    pairs.b_chunk,
    pairs.level,
    pairs.a_doc_id,
    pairs.b_doc_id,
    if(pairs.level = 'document', least(pairs.a_doc_id, pairs.b_doc_id), pairs.a_chunk) as a_id,
    if(pairs.level = 'document', greatest(pairs.a_doc_id, pairs.b_doc_id), pairs.b_chunk) as b_id,
    pairs.a_hash,
    pairs.b_hash,
    pairs.pair_key,
    -- Documents whose chunks are the same may still differ in the space between them.
    if(decided.rung = 'exact' and pairs.a_hash != pairs.b_hash, 'lexical', decided.rung) as rung,
    decided.score,
    pairs.jaccard,
    pairs.cosine,
    decided.threshold,
    decided.decision,
    decided.basis,
    decided.decided_by,
    decided.rule,
    decided.reason,
    coalesce(objected.objections, []) as objections,
    decided.is_approved,
    coalesce(decided.is_marked_apart, false) as is_marked_apart,
    decided.keeper_id
from compared_pairs as pairs
inner join decided using (pair_id)
left join objected using (pair_id)
