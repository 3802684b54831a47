-- The first $1 pairs of each level that are asked about, with their texts.
with asked as materialized (
    select * from held_pairs
    where is_asked
    qualify row_number() over (partition by level order by place) <= $1
),

sides as materialized (
    select 'document' as level, doc_id as item_id, text
    from documents
    where doc_id in (select unnest([a_id, b_id]) from asked where level = 'document')
    union all
    select 'chunk', chunk_id, text
    from chunks
    where chunk_id in (select unnest([a_id, b_id]) from asked where level = 'chunk')
),

titles as not materialized (
    select doc_id, title from documents
)

select
    asked.level,
    place,
    a_id,
    b_id,
    a_doc_id,
    b_doc_id,
    kept_doc_id,
    dropped_doc_id,
    a_document.title as a_title,
    b_document.title as b_title,
    a_side.text as a_text,
    b_side.text as b_text,
    sha256(a_side.text) as a_hash,
    sha256(b_side.text) as b_hash,
    reason,
    causes,
    is_keeper_fixed
from asked
inner join sides as a_side on asked.level = a_side.level and a_id = a_side.item_id
inner join sides as b_side on asked.level = b_side.level and b_id = b_side.item_id
inner join titles as a_document on a_doc_id = a_document.doc_id
inner join titles as b_document on b_doc_id = b_document.doc_id
order by asked.level desc, place
