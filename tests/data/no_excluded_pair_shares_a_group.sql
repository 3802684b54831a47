with excluded_pairs as (
    select * from {{ ref('neardup', 'excluded_pairs') }}
),

groups as (
    select * from {{ ref('neardup', 'groups') }}
),

document_decisions as (
    select * from {{ ref('neardup', 'document_decisions') }}
),

document_groups as (
    select * from {{ ref('neardup', 'document_groups') }}
)

select
    a_side.group_id,
    excluded_pairs.a_chunk as a_id,
    excluded_pairs.b_chunk as b_id,
    excluded_pairs.reason
from excluded_pairs
inner join groups as a_side on excluded_pairs.a_chunk = a_side.chunk_id
inner join groups as b_side on excluded_pairs.b_chunk = b_side.chunk_id and a_side.group_id = b_side.group_id
union all
select
    a_side.group_id,
    document_decisions.a_doc_id as a_id,
    document_decisions.b_doc_id as b_id,
    document_decisions.reason
from document_decisions
inner join document_groups as a_side on document_decisions.a_doc_id = a_side.doc_id
inner join
    document_groups as b_side
    on document_decisions.b_doc_id = b_side.doc_id and a_side.group_id = b_side.group_id
where document_decisions.decision = 'exclude'
