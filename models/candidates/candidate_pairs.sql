with ranked_chunks as (
    select * from {{ ref('neardup', 'ranked_chunks') }}
),

text_pairs as (
    select * from {{ ref('neardup', 'text_pairs') }}
),

covered_documents as (
    select * from {{ ref('neardup', 'covered_documents') }}
),

label_passages as (
    select * from {{ ref('neardup', 'label_passages') }}
),

screen_fit as (
    select * from {{ ref('neardup', 'screen_fit') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

items as (
    select
        chunk_id as item_id,
        scope_key,
        doc_id,
        text_hash,
        keeper_rank
    from ranked_chunks
),

with_leaders as (
    {{ neardup.item_pairs('items', 'text_pairs') }}
),

-- Two documents that may be duplicates need pairs between their own chunks, whoever leads those texts.
covered_chunks as (
    select
        covered_documents.b_doc_id,
        ranked_chunks.chunk_id,
        ranked_chunks.text_hash,
        row_number() over (
            partition by covered_documents.a_doc_id, covered_documents.b_doc_id, ranked_chunks.text_hash
            order by ranked_chunks.ordinal
        ) as occurrence
    from covered_documents
    inner join ranked_chunks on covered_documents.a_doc_id = ranked_chunks.doc_id
),

occurrences as (
    select
        chunk_id,
        doc_id,
        text_hash,
        row_number() over (partition by doc_id, text_hash order by ordinal) as occurrence
    from ranked_chunks
    where doc_id in (select covered_documents.b_doc_id from covered_documents)
),

links as (
    select
        unnest([a_hash, b_hash]) as text_hash,
        unnest([b_hash, a_hash]) as other_hash
    from text_pairs
    union all
    select distinct
        text_hash,
        text_hash as other_hash
    from covered_chunks
),

paired as (
    select * from with_leaders
    union
    select
        least(covered_chunks.chunk_id, occurrences.chunk_id) as a_id,
        greatest(covered_chunks.chunk_id, occurrences.chunk_id) as b_id
    from covered_chunks
    inner join links on covered_chunks.text_hash = links.text_hash
    inner join occurrences
        on
            covered_chunks.b_doc_id = occurrences.doc_id
            and links.other_hash = occurrences.text_hash
            and covered_chunks.occurrence = occurrences.occurrence
)

select
    paired.a_id as a_chunk,
    paired.b_id as b_chunk,
    coalesce(text_pairs.rung, 'exact') as rung,
    coalesce(text_pairs.score, 1) as score,
    coalesce(text_pairs.jaccard, 1) as jaccard,
    if(text_pairs.rung is null, 1, text_pairs.cosine) as cosine
from paired
inner join ranked_chunks as a_side on paired.a_id = a_side.chunk_id
inner join ranked_chunks as b_side on paired.b_id = b_side.chunk_id
left join text_pairs
    on
        least(a_side.text_hash, b_side.text_hash) = text_pairs.a_hash
        and greatest(a_side.text_hash, b_side.text_hash) = text_pairs.b_hash
cross join screen_fit
cross join settings
-- A large corpus does not pay to align the parts of one document, which a rule refuses whatever they say.
-- A labelled pair stays, or its label would count as if no rule objected.
where not (
    screen_fit.is_on and list_contains(settings.active_rules, 'same_document')
    and a_side.doc_id = b_side.doc_id and text_pairs.rung is not distinct from 'semantic'
    and a_side.text_hash not in (select label_passages.text_hash from label_passages)
)
