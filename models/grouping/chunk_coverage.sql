{{ config(materialized='ephemeral') }}

with own_verdicts as (
    select * from {{ ref('neardup', 'own_verdicts') }}
),

compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

ranked_chunks as (
    select * from {{ ref('neardup', 'ranked_chunks') }}
),

passage_boilerplate as (
    select * from {{ ref('neardup', 'passage_boilerplate') }}
),

-- A chunk of pure boilerplate needs no match.
needed as (
    select ranked_chunks.*
    from ranked_chunks
    anti join passage_boilerplate
        on ranked_chunks.chunk_id = passage_boilerplate.passage_id and passage_boilerplate.is_pure
),

needed_counts as (
    select
        doc_id,
        count(*) as chunk_count
    from needed
    group by doc_id
),

match_ends as (
    select
        *,
        unnest([a_chunk, b_chunk]) as own_chunk,
        unnest([b_chunk, a_chunk]) as other_chunk
    from own_verdicts
    where level = 'chunk' and decision = 'merge'
),

matched_chunks as (
    select
        match_ends.document_pair_id,
        needed.doc_id,
        needed.ordinal,
        min(other.ordinal) as first_match,
        max(other.ordinal) as last_match,
        arg_max(
            struct_pack(match_ends.score, match_ends.rung, match_ends.threshold, match_ends.reason),
            (match_ends.score, match_ends.other_chunk)
        ) as best,
        min(match_ends.reason) filter (match_ends.decided_by = 'override') as approval
    from match_ends
    inner join needed on match_ends.own_chunk = needed.chunk_id
    inner join ranked_chunks as other on match_ends.other_chunk = other.chunk_id
    group by all
),

ordered as (
    select
        *,
        last_match < lag(first_match) over (partition by document_pair_id, doc_id order by ordinal) as is_out_of_order
    from matched_chunks
),

matched as (
    select
        document_pair_id as pair_id,
        count(*) as matched_count,
        bool_or(is_out_of_order) as is_reordered,
        min(approval) as approval,
        arg_min(best, (list_position(['semantic', 'lexical', 'exact'], best.rung), best.score, best.reason)) as weakest
    from ordered
    group by document_pair_id
)

select
    pair_id,
    coalesce(matched.matched_count, 0) as matched_count,
    coalesce(a_needs.chunk_count + b_needs.chunk_count, 0) as needed_count,
    coalesce(matched.matched_count = needed_count, false) as is_covered,
    coalesce(matched.is_reordered, false) as is_reordered,
    matched.approval,
    matched.weakest
from compared_pairs as pairs
left join matched using (pair_id)
left join needed_counts as a_needs on pairs.a_doc_id = a_needs.doc_id
left join needed_counts as b_needs on pairs.b_doc_id = b_needs.doc_id
where pairs.level = 'document'
