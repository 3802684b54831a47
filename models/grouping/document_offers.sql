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
        verdicts.a_id,
        verdicts.b_id,
        verdicts.a_hash,
        verdicts.b_hash,
        false as is_by_text
    from verdicts
    left join vouched
        on
            least(verdicts.a_hash, verdicts.b_hash) = vouched.a_hash
            and greatest(verdicts.a_hash, verdicts.b_hash) = vouched.b_hash
    where
        verdicts.level = 'document'
        and case verdicts.decision
            when 'exclude' then true
            -- Two excerpts or rewrites of one keeper need not be a sure match for each other.
            when 'review' then verdicts.basis not in ('score', 'excerpt') and vouched.a_hash is null
        end
)

-- Documents have no pairwise score to split by, so `split` treats them as `complete` does.
select * from (
    {{ neardup.assign_keepers(
        'document', 'items', 'offers', 'apart', "settings.linkage != 'representative'", 'vouched'
    ) }}
)
