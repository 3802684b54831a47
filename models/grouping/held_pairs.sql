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

blocked_pairs as (
    select * from {{ ref('neardup', 'blocked_pairs') }}
),

-- The likeliest pairs come first, and the passages of two documents stay together.
valued as (
    select
        waiting_pairs.*,
        blocked_pairs.obstacle,
        bool_or(waiting_pairs.level = 'document' and blocked_pairs.obstacle is null) over same_documents
            as has_document_question,
        max(waiting_pairs.score) over same_documents + if(has_document_question, 0.05, 0) as worth
    from waiting_pairs
    left join blocked_pairs using (pair_id)
    window same_documents as (partition by waiting_pairs.document_pair_id)
)

select
    valued.level,
    valued.keeper.item_id as a_id,
    valued.member.item_id as b_id,
    valued.keeper.doc_id as a_doc_id,
    valued.member.doc_id as b_doc_id,
    valued.keeper.keeper_doc_id as kept_doc_id,
    valued.member.keeper_doc_id as dropped_doc_id,
    row_number() over (
        partition by valued.level
        order by
            valued.worth desc, list_sort([valued.a_doc_id, valued.b_doc_id]) asc,
            valued.score desc, valued.a_id asc, valued.b_id asc
    ) as place,
    valued.obstacle is null and (
        valued.level = 'document'
        or not (valued.has_document_question or doubtful.is_ruled_out is true or distant.pair_id is not null)
    ) as is_asked,
    distant.pair_id is not null and not valued.has_document_question as is_distant,
    valued.keeper.is_reference as is_keeper_fixed,
    valued.obstacle,
    valued.rung,
    valued.score,
    valued.reason,
    coalesce(pair_causes.causes, []) as causes,
    -- These rules object only to what is unexcused, so an answer to a cause can lift them.
    pair_causes.causes is null
    or not list_has_all(
        ['small_edit', 'figures_differ', 'negation_differs', 'columns_differ']
        || if(list_contains(pair_causes.causes, [{{ neardup.title_cause() }}]), ['titles_differ'], []),
        [each.rule for each in valued.objections]
    ) as needs_own_answer
from valued
left join pair_causes on valued.pair_id = pair_causes.pair_id
left join distant_pairs as distant on valued.pair_id = distant.pair_id
left join doubtful_documents as doubtful on valued.document_pair_id = doubtful.document_pair_id
