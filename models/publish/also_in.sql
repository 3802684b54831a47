-- depends_on: {{ ref('neardup', 'gate') }}

with item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

kept as (
    select * from item_fates
    where fate = 'kept'
),

-- What a document or a chunk that was dropped for a kept one leaves to it.
own_copies as (
    select
        level,
        canonical_id as kept_id,
        doc_id
    from item_fates
    where canonical_id is not null
),

-- Each chunk of a kept document, or the keeper of that chunk, also stands for the document's dropped copies.
inherited as (
    select
        chunks.level,
        coalesce(chunks.canonical_id, chunks.item_id) as kept_id,
        own_copies.doc_id
    from item_fates as chunks
    inner join own_copies on chunks.doc_id = own_copies.kept_id and own_copies.level = 'document'
    where chunks.level = 'chunk'
),

others as (
    select * from own_copies
    union
    select * from inherited
)

select others.*
from others
inner join kept on others.level = kept.level and others.kept_id = kept.item_id
where others.doc_id != kept.doc_id
