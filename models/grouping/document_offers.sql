with verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

ranked as (
    select
        *,
        doc_id as item_id,
        true as can_keep
    from ranked_documents
),

items as (
    {{ neardup.seated('document', 'ranked') }}
),

possible as materialized (
    {{ neardup.possible_offers('document', 'items') }}
),

seated_copies as (
    select
        possible.keeper_id,
        possible.member_id
    from possible
    inner join items on possible.member_id = items.item_id and possible.keeper_id = items.earlier_keeper_id
    where possible.refusal is null and possible.answer_id is null
),

-- A keeper does not give way to a later document that would leave one of its copies without a match.
unseating as (
    select distinct
        possible.keeper_id,
        possible.member_id
    from possible
    inner join items as later on possible.keeper_id = later.item_id
    inner join items as standing on possible.member_id = standing.item_id
    inner join seated_copies
        on possible.member_id = seated_copies.keeper_id and possible.keeper_id != seated_copies.member_id
    anti join possible as onward on possible.keeper_id = onward.keeper_id and seated_copies.member_id = onward.member_id
    where
        possible.answer_id is null and not later.is_reference
        and standing.kept_since < coalesce(later.kept_since, standing.kept_since + 1)
),

offers as (
    select possible.* replace (coalesce(possible.refusal, if(unseating.member_id is null, null, 'stand-in')) as refusal)
    from possible
    left join unseating on possible.keeper_id = unseating.keeper_id and possible.member_id = unseating.member_id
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
