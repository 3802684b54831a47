with ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

document_decisions as (
    select * from {{ ref('neardup', 'document_decisions') }}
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
        a_doc_id as a_id,
        b_doc_id as b_id,
        '' as a_hash,
        '' as b_hash,
        false as is_by_text
    from document_decisions
    where decision in ('exclude', 'review')
)

-- Documents have no pairwise score to split by, so `split` treats them as `complete` does.
select * from (
    {{ neardup.assign_keepers('document', 'items', 'offers', 'apart', "settings.linkage != 'representative'") }}
)
