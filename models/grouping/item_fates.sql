with ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

ranked_chunks as (
    select * from {{ ref('neardup', 'ranked_chunks') }}
),

document_groups as (
    select * from {{ ref('neardup', 'document_groups') }}
),

groups as (
    select * from {{ ref('neardup', 'groups') }}
),

document_offers as (
    select * from {{ ref('neardup', 'document_offers') }}
),

chunk_offers as (
    select * from {{ ref('neardup', 'chunk_offers') }}
),

accepted_pairs as (
    select * from {{ ref('neardup', 'accepted_pairs') }}
),

stored_runs as (
    select * from {{ ref('neardup', 'stored_runs') }}
),

next_run as (
    select coalesce(max(run_id), 0) + 1 as run_id from stored_runs
),

members as (
    select
        'document' as level,
        *
    from document_groups
    union all
    select
        'chunk' as level,
        *
    from groups
),

with_keepers as (
    select
        member.level,
        member.doc_id as item_id,
        member.group_id,
        if(member.is_canonical, null, keeper.doc_id) as canonical_id
    from members as member
    inner join members as keeper on member.level = keeper.level and member.group_id = keeper.group_id
    where keeper.is_canonical
),

taken as (
    select
        'document' as level,
        *
    from document_offers
    union all
    select
        'chunk' as level,
        *
    from chunk_offers
),

-- After an answer, an item may have met its keeper only through another member of the group.
matches as (
    select
        taken.level,
        taken.dropped_id as item_id,
        taken.answer_id,
        case
            when direct.pair_id is not null then taken.canonical_id
            else if(taken.dropped_id = taken.member_id, taken.keeper_id, taken.member_id)
        end as match_id
    from taken
    left join accepted_pairs as direct
        on
            taken.level = direct.level
            and least(taken.dropped_id, taken.canonical_id) = direct.a_id
            and greatest(taken.dropped_id, taken.canonical_id) = direct.b_id
            and taken.canonical_id = coalesce(direct.keeper_id, taken.canonical_id)
    where taken.refusal is null
),

items as (
    select
        'document' as level,
        doc_id as item_id,
        doc_id,
        text_hash,
        kept_since
    from ranked_documents
    union all
    select
        'chunk' as level,
        chunk_id as item_id,
        doc_id,
        text_hash,
        kept_since
    from ranked_chunks
)

select
    items.level,
    items.item_id,
    items.doc_id,
    items.text_hash,
    case
        when items.level = 'chunk' and own_document.canonical_id is not null then 'dropped with document'
        when own.canonical_id is not null then 'dropped'
        else 'kept'
    end as fate,
    own.group_id,
    own.canonical_id,
    coalesce(keeper.doc_id, own_document.canonical_id) as canonical_doc_id,
    if(fate = 'kept', coalesce(items.kept_since, next_run.run_id), null) as kept_since,
    accepted_pairs.rung,
    accepted_pairs.score,
    accepted_pairs.jaccard,
    accepted_pairs.threshold,
    accepted_pairs.reason || if(matches.match_id = own.canonical_id, '', format(
        '. That is against {}, which review has put in the group of {}', matches.match_id, own.canonical_id
    )) as reason,
    if(accepted_pairs.pair_id is null, null, matches.match_id) as match_id,
    matches.answer_id
from items
left join with_keepers as own on items.level = own.level and items.item_id = own.item_id
left join with_keepers as own_document on items.doc_id = own_document.item_id and own_document.level = 'document'
left join items as keeper on items.level = keeper.level and own.canonical_id = keeper.item_id
left join matches on own.level = matches.level and own.item_id = matches.item_id
left join accepted_pairs
    on
        own.level = accepted_pairs.level
        and least(own.item_id, matches.match_id) = accepted_pairs.a_id
        and greatest(own.item_id, matches.match_id) = accepted_pairs.b_id
cross join next_run
