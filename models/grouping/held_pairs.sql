with waiting_pairs as (
    select * from {{ ref('neardup', 'waiting_pairs') }}
),

doubtful_documents as (
    select * from {{ ref('neardup', 'doubtful_documents') }}
),

distant_pairs as (
    select * from {{ ref('neardup', 'distant_pairs') }}
),

pair_causes as (
    select * from {{ ref('neardup', 'pair_causes') }}
),

verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

-- The likeliest pairs come first, and the passages of two documents stay together.
valued as (
    select
        *,
        bool_or(level = 'document') over same_documents as has_document_question,
        max(score) over same_documents + if(has_document_question, 0.05, 0) as worth
    from waiting_pairs
    window same_documents as (partition by document_pair_id)
),

marked_apart as (
    select
        unnest([a_id, b_id]) as doc_id,
        unnest([b_id, a_id]) as other_id
    from verdicts
    where is_marked_apart
),

-- A document cannot join a keeper that already stands for one which it was marked apart from.
obstacles as (
    select
        item_fates.canonical_id as keeper_id,
        marked_apart.other_id as member_id,
        min(item_fates.item_id) as obstacle_id
    from item_fates
    inner join marked_apart on item_fates.item_id = marked_apart.doc_id
    where item_fates.level = 'document' and item_fates.fate = 'dropped'
    group by item_fates.canonical_id, marked_apart.other_id
)

select
    valued.level,
    valued.keeper.item_id as a_id,
    valued.member.item_id as b_id,
    valued.keeper.doc_id as a_doc_id,
    valued.member.doc_id as b_doc_id,
    row_number() over (
        partition by valued.level
        order by
            valued.worth desc, list_sort([valued.a_doc_id, valued.b_doc_id]) asc,
            valued.score desc, valued.a_id asc, valued.b_id asc
    ) as place,
    valued.level = 'document'
    or not (valued.has_document_question or doubtful.is_ruled_out is true or distant.pair_id is not null) as is_asked,
    distant.pair_id is not null and not valued.has_document_question as is_distant,
    valued.keeper.is_reference as is_keeper_fixed,
    obstacles.obstacle_id,
    valued.rung,
    valued.score,
    valued.reason,
    coalesce(pair_causes.causes, []) as causes,
    -- These rules object only to what is unexcused, so an answer to a cause can lift them.
    pair_causes.causes is null
    or not list_has_all(
        ['small_edit', 'figures_differ', 'negation_differs', 'columns_differ'],
        [each.rule for each in valued.objections]
    ) as needs_own_answer
from valued
left join pair_causes on valued.pair_id = pair_causes.pair_id
left join distant_pairs as distant on valued.pair_id = distant.pair_id
left join doubtful_documents as doubtful on valued.document_pair_id = doubtful.document_pair_id
left join obstacles
    on
        if(valued.level = 'document', valued.keeper.doc_id, null) = obstacles.keeper_id
        and valued.member.doc_id = obstacles.member_id
