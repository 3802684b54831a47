{{ config(materialized='neardup_view') }}

with accepted_pairs as (
    select * from {{ ref('neardup', 'accepted_pairs') }}
),

chunks as (
    select * from {{ ref('neardup', 'chunk_places') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

kept_chunks_of_documents as (
    select chunks.*
    from chunks
    semi join item_fates
        on chunks.doc_id = item_fates.item_id and item_fates.level = 'document' and item_fates.fate = 'kept'
),

sizes as (
    select
        doc_id,
        sum(token_count) as token_count
    from kept_chunks_of_documents
    group by doc_id
),

ends as (
    select
        unnest([a_id, b_id]) as chunk_id,
        unnest([b_id, a_id]) as other_id
    from accepted_pairs
    where level = 'chunk'
),

matched as (
    select distinct
        own.chunk_id,
        own.doc_id,
        own.token_count,
        other.doc_id as other_doc_id
    from ends
    inner join kept_chunks_of_documents as own on ends.chunk_id = own.chunk_id
    inner join kept_chunks_of_documents as other on ends.other_id = other.chunk_id and own.doc_id != other.doc_id
),

shares as (
    select
        matched.doc_id,
        matched.other_doc_id,
        count(*) as shared_chunks,
        sum(matched.token_count) / greatest(any_value(sizes.token_count), 1) as share
    from matched
    inner join sizes on matched.doc_id = sizes.doc_id
    group by matched.doc_id, matched.other_doc_id
)

select
    a_side.doc_id as a_doc_id,
    b_side.doc_id as b_doc_id,
    least(a_side.shared_chunks, b_side.shared_chunks) as shared_chunks,
    a_side.share as a_share,
    b_side.share as b_share,
    case
        when a_side.share = 1 and b_side.share = 1 then 'each contains the other'
        when a_side.share = 1 then 'a is contained in b'
        when b_side.share = 1 then 'b is contained in a'
        else 'partial overlap'
    end as relation
from shares as a_side
inner join shares as b_side on a_side.doc_id = b_side.other_doc_id and a_side.other_doc_id = b_side.doc_id
where a_side.doc_id < b_side.doc_id
