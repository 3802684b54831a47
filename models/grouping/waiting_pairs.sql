{{ config(materialized='ephemeral') }}

with verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

doubtful_documents as (
    select * from {{ ref('neardup', 'doubtful_documents') }}
),

kept_items as (
    select * from {{ ref('neardup', 'kept_items') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

-- Documents that are alike as wholes are asked about as wholes, and not passage by passage.
decided as (
    select
        verdicts.* replace (
            if(doubtful.reason is null, verdicts.decision, 'review') as decision,
            coalesce(verdicts.rung, 'semantic') as rung,
            coalesce(verdicts.score, doubtful.score) as score,
            coalesce(if(verdicts.basis = 'chunks', doubtful.reason, null), verdicts.reason) as reason
        )
    from verdicts
    left join doubtful_documents as doubtful
        on
            verdicts.pair_id = doubtful.document_pair_id
            and verdicts.decision != 'merge'
            and not doubtful.is_ruled_out
            and (verdicts.basis = 'chunks' or (verdicts.basis = 'whole' and verdicts.rung = 'lexical'))
)

select
    decided.* replace (
        if(decided.decision = 'review', decided.reason, format(
            'the group would have {} distinct texts, over the max_group_size of {}',
            greatest(a_side.group_size, b_side.group_size), settings.max_group_size
        )) as reason
    ),
    if(a_side.keeper_rank < b_side.keeper_rank, a_side, b_side) as keeper,
    if(a_side.keeper_rank < b_side.keeper_rank, b_side, a_side) as member
from decided
inner join kept_items as a_side on decided.level = a_side.level and decided.a_id = a_side.item_id
inner join kept_items as b_side on decided.level = b_side.level and decided.b_id = b_side.item_id
cross join settings
where
    a_side.keeper_id != b_side.keeper_id
    and not (a_side.is_reference and b_side.is_reference)
    and (
        decided.decision = 'review'
        or (
            decided.decision = 'merge' and decided.rung != 'exact' and not decided.is_approved
            and coalesce(a_side.group_size, b_side.group_size) is not null
        )
    )
-- One answer settles every copy of two passages, and every pair of documents from two groups, so each is asked once.
qualify
    row_number() over (
        partition by
            decided.level,
            if(decided.level = 'chunk', [decided.pair_key], list_sort([a_side.keeper_id, b_side.keeper_id]))
        order by a_side.item_id != a_side.keeper_id or b_side.item_id != b_side.keeper_id, decided.a_id, decided.b_id
    ) = 1
