with verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

document_decisions as (
    select * from {{ ref('neardup', 'document_decisions') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
)

select
    'chunk' as level,
    a_chunk as a_id,
    b_chunk as b_id,
    a_hash,
    b_hash,
    rung,
    score,
    jaccard,
    if(rung = 'semantic', threshold, null) as threshold,
    decided_by = 'override' as is_approved,
    reason
from verdicts
where level = 'chunk' and decision = 'merge'
union all by name
select
    'document' as level,
    document_decisions.a_doc_id as a_id,
    document_decisions.b_doc_id as b_id,
    a_side.text_hash as a_hash,
    b_side.text_hash as b_hash,
    -- Documents whose chunks are the same may still differ in the space between them.
    if(document_decisions.rung = 'exact' and a_side.text_hash != b_side.text_hash, 'lexical', document_decisions.rung)
        as rung,
    document_decisions.score,
    if(document_decisions.rung = 'semantic', document_decisions.threshold, null) as threshold,
    document_decisions.is_approved,
    document_decisions.reason,
    document_decisions.keeper_id
from document_decisions
inner join ranked_documents as a_side on document_decisions.a_doc_id = a_side.doc_id
inner join ranked_documents as b_side on document_decisions.b_doc_id = b_side.doc_id
where document_decisions.decision = 'merge'
