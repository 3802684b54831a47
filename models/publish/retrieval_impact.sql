with retrieval_queries as (
    select * from {{ ref('neardup', 'retrieval_queries') }}
),

retrieval_hits as (
    select * from {{ ref('neardup', 'retrieval_hits') }}
),

chunk_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
    where level = 'chunk'
),

-- Chunks are one passage when they share a keeper or a text.
hits as (
    select
        retrieval_hits.*,
        own.doc_id,
        own.canonical_id,
        own.canonical_doc_id,
        coalesce(keeper.text_hash, own.text_hash) as passage
    from retrieval_hits
    inner join chunk_fates as own on retrieval_hits.chunk_id = own.item_id
    left join chunk_fates as keeper on own.canonical_id = keeper.item_id
),

counted as (
    select
        query,
        searched_with,
        count(distinct passage) filter (corpus = 'before') as distinct_before,
        count(distinct passage) filter (corpus = 'after') as distinct_after
    from hits
    group by query, searched_with
),

best_hits as (
    select * from hits
    where corpus = 'before' and place = 1
),

-- A chunk that went with its document and has no keeper of its own is stood in for by the whole kept document.
stand_ins as (
    select
        best_hits.query,
        arg_min(hits.chunk_id, hits.place) as chunk_id,
        min(hits.place) as place
    from best_hits
    inner join hits on best_hits.query = hits.query and hits.corpus = 'after'
    where
        best_hits.passage = hits.passage
        or (best_hits.canonical_id is null and best_hits.canonical_doc_id = hits.doc_id)
    group by best_hits.query
)

select
    counted.query,
    retrieval_queries.origin,
    counted.searched_with,
    counted.distinct_before,
    counted.distinct_after,
    best_hits.chunk_id as best_hit,
    stand_ins.chunk_id as stand_in,
    stand_ins.place as stand_in_place,
    stand_ins.query is null as loses_best_hit
from counted
inner join retrieval_queries on counted.query = retrieval_queries.query
inner join best_hits on counted.query = best_hits.query
left join stand_ins on counted.query = stand_ins.query
order by counted.query
