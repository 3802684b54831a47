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

offered_texts as (
    select
        keeper_id,
        member_hash,
        bool_or(is_approved) as is_approved
    from offers
    group by keeper_id, member_hash
),

-- Whoever approved a document for its keeper need not also compare it with the keeper's other copies.
vouched as (
    select distinct
        least(approved.member_hash, other.member_hash) as a_hash,
        greatest(approved.member_hash, other.member_hash) as b_hash
    from offered_texts as approved
    inner join offered_texts as other on approved.keeper_id = other.keeper_id
    where approved.is_approved
),

apart as (
    select
        document_decisions.a_doc_id as a_id,
        document_decisions.b_doc_id as b_id,
        '' as a_hash,
        '' as b_hash,
        false as is_by_text
    from document_decisions
    inner join items as a_side on document_decisions.a_doc_id = a_side.doc_id
    inner join items as b_side on document_decisions.b_doc_id = b_side.doc_id
    left join vouched
        on
            least(a_side.text_hash, b_side.text_hash) = vouched.a_hash
            and greatest(a_side.text_hash, b_side.text_hash) = vouched.b_hash
    -- Two excerpts or rewrites of one keeper need not be a sure match for each other.
    where
        document_decisions.decision = 'exclude'
        or (
            document_decisions.decision = 'review'
            and document_decisions.basis not in ('score', 'excerpt')
            and vouched.a_hash is null
        )
)

-- Documents have no pairwise score to split by, so `split` treats them as `complete` does.
select * from (
    {{ neardup.assign_keepers(
        'document', 'items', 'offers', 'apart', "settings.linkage != 'representative'", 'vouched'
    ) }}
)
