with compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

own_verdicts as (
    select * from {{ ref('neardup', 'own_verdicts') }}
),

document_verdicts as (
    select * from {{ ref('neardup', 'document_verdicts') }}
),

document_vetoes as (
    select * from {{ ref('neardup', 'document_vetoes') }}
),

pair_answers as (
    select * from {{ ref('neardup', 'pair_answers') }}
),

standing_objections as (
    select * from {{ ref('neardup', 'standing_objections') }}
),

decided as (
    select
        * exclude (document_pair_id),
        decided_by = 'override' and decision = 'merge' as is_approved,
        decided_by = 'override' and decision != 'merge' as is_marked_apart
    from own_verdicts
    where level != 'document'
    union all by name
    select * from document_verdicts
),

objected as (
    select
        pair_id,
        bool_or(action = 'exclude' and is_about_place) as is_misplaced,
        list(struct_pack(rule, action, reason, is_about_place, holds_for_copies) order by action, rule_number)
            as objections
    from standing_objections
    group by pair_id
)

select
    pairs.pair_id,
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
    decided.decision != 'merge' and coalesce(
        decided.is_marked_apart or decided.decided_by = 'documents' or objected.is_misplaced
        or document_vetoes.pair_id is not null,
        false
    ) as is_forbidden,
    decided.keeper_id,
    decided.chosen_id,
    case
        when decided.decision != 'merge' or decided.is_approved then pair_answers.answer_id
        -- A cause only lifts an objection to a pair that a score or a definition then merges.
        when decided.rung = 'semantic' or decided.basis not in ('whole', 'chunks') then null
        when if(decided.basis = 'chunks', pair_answers.has_cause, pair_answers.has_own_cause)
            then pair_answers.answer_id
    end as answer_id
from compared_pairs as pairs
inner join decided on pairs.pair_id = decided.pair_id
left join objected on pairs.pair_id = objected.pair_id
left join document_vetoes on pairs.pair_id = document_vetoes.pair_id
left join pair_answers
    on
        if(decided.decided_by = 'documents', pairs.document_pair_id, pairs.pair_id) = pair_answers.pair_id
        and (decided.decision = 'merge') = pair_answers.is_yes
