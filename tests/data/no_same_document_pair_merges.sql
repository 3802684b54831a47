with pair_decisions as (
    select * from {{ ref('neardup', 'pair_decisions') }}
),

groups as (
    select * from {{ ref('neardup', 'groups') }}
),

chunks as (
    select * from {{ ref('neardup', 'chunk_places') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

-- With the rule switched off such a pair may be accepted, but a group still holds one chunk of a document.
merged as (
    select
        a_side.doc_id,
        [a_side.chunk_id, b_side.chunk_id] as chunk_ids
    from pair_decisions
    inner join chunks as a_side on pair_decisions.a_chunk = a_side.chunk_id
    inner join chunks as b_side on pair_decisions.b_chunk = b_side.chunk_id and a_side.doc_id = b_side.doc_id
    inner join settings on list_contains(settings.active_rules, 'same_document')
    where pair_decisions.decision = 'merge'
)

select * from merged
union all
select
    chunks.doc_id,
    list(chunks.chunk_id) as chunk_ids
from groups
inner join chunks on groups.chunk_id = chunks.chunk_id
group by groups.group_id, chunks.doc_id
having count(*) > 1
