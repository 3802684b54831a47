{{ config(materialized='ephemeral') }}

with ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

whole_pairs as (
    select * from {{ ref('neardup', 'whole_pairs') }}
),

ranked_chunks as (
    select * from {{ ref('neardup', 'ranked_chunks') }}
),

mirror_pairs as (
    select * from {{ ref('neardup', 'mirror_pairs') }}
),

covered_documents as (
    select * from {{ ref('neardup', 'covered_documents') }}
),

passage_boilerplate as (
    select * from {{ ref('neardup', 'passage_boilerplate') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

close_texts as (
    select mirror_pairs.*
    from mirror_pairs
    inner join settings on mirror_pairs.jaccard >= settings.min_jaccard
),

items as (
    select
        doc_id as item_id,
        scope_key,
        doc_id,
        text_hash,
        keeper_rank
    from ranked_documents
),

mirrors as (
    {{ neardup.item_pairs('items', 'close_texts') }}
),

shapes as (
    select
        ranked_chunks.doc_id,
        bool_or(passage_boilerplate.is_pure) as has_boilerplate_chunk
    from ranked_chunks
    left join passage_boilerplate on ranked_chunks.chunk_id = passage_boilerplate.passage_id
    group by ranked_chunks.doc_id
),

near_copies as (
    select * from mirrors
    union
    select * from covered_documents
),

found_whole as (
    select
        whole_pairs.a_doc_id as a_id,
        whole_pairs.b_doc_id as b_id,
        whole_pairs.may_be_excerpt and list_contains(settings.also_merges, 'excerpts') as needs_alignment
    from whole_pairs
    cross join settings
    where
        whole_pairs.is_scored
        or needs_alignment
        or (whole_pairs.is_version and list_contains(settings.also_merges, 'versions'))
        or (whole_pairs.has_same_words and list_contains(settings.also_merges, 'same_words'))
),

proposed as (
    select
        a_id,
        b_id,
        near_copies.a_id is not null as is_near_copy,
        found_whole.a_id is not null as is_found_whole,
        coalesce(found_whole.needs_alignment, false) as needs_alignment
    from near_copies
    full outer join found_whole using (a_id, b_id)
),

described as (
    select
        proposed.a_id as a_doc_id,
        proposed.b_id as b_doc_id,
        proposed.is_near_copy,
        proposed.is_found_whole,
        proposed.needs_alignment,
        if(a_side.text_hash = b_side.text_hash, 1, close_texts.jaccard) as jaccard,
        {{ neardup.rung('a_side.text_hash = b_side.text_hash', 'close_texts.jaccard') }} as rung,
        coalesce(
            settings.strip_boilerplate or a_shape.has_boilerplate_chunk or b_shape.has_boilerplate_chunk, false
        ) as sets_text_aside
    from proposed
    inner join ranked_documents as a_side on proposed.a_id = a_side.doc_id
    inner join ranked_documents as b_side on proposed.b_id = b_side.doc_id
    left join shapes as a_shape on proposed.a_id = a_shape.doc_id
    left join shapes as b_shape on proposed.b_id = b_shape.doc_id
    left join close_texts
        on
            least(a_side.text_hash, b_side.text_hash) = close_texts.a_hash
            and greatest(a_side.text_hash, b_side.text_hash) = close_texts.b_hash
    cross join settings
)

select
    a_doc_id,
    b_doc_id,
    rung,
    jaccard,
    sets_text_aside,
    is_near_copy,
    -- Text that chunk matching sets aside is seen only whole.
    rung != 'semantic' or (is_near_copy and sets_text_aside) or needs_alignment as is_aligned,
    is_aligned or is_found_whole as is_compared_whole
from described
