with verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

items as (
    select
        *,
        doc_id as item_id,
        true as can_keep
    from ranked_documents
),

offers as (
    {{ neardup.possible_offers('document', 'items') }}
),

apart as (
    select
        a_id,
        b_id,
        a_hash,
        b_hash,
        is_marked_apart,
        is_forbidden,
        is_marked_apart and a_hash != b_hash as is_by_text
    from verdicts
    where
        level = 'document'
        -- Two excerpts or rewrites of one keeper need not be a sure match for each other.
        and (decision = 'exclude' or (decision = 'review' and basis not in ('score', 'excerpt')) or is_forbidden)
)

-- Documents have no pairwise score to split by, so `split` treats them as `complete` does.
select * from (
    {{ neardup.assign_keepers('document', 'items', 'offers', 'apart', "settings.linkage != 'representative'") }}
)
