{% set most_causes = 20 %}

with verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

standing_objections as (
    select * from {{ ref('neardup', 'standing_objections') }}
),

judged_differences as (
    select * from {{ ref('neardup', 'judged_differences') }}
),

document_decisions as (
    select * from {{ ref('neardup', 'document_decisions') }}
),

answered_documents as (
    select * from {{ ref('neardup', 'answered_documents') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

oversized_texts as (
    select * from {{ ref('neardup', 'oversized_texts') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

ranked_chunks as (
    select * from {{ ref('neardup', 'ranked_chunks') }}
),

pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

thresholds as (
    select * from {{ ref('neardup', 'thresholds') }}
),

search_floor as (
    select * from {{ ref('neardup', 'search_floor') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

kept as (
    select
        item_fates.level,
        item_fates.item_id,
        item_fates.doc_id,
        item_fates.text_hash,
        ranked_documents.is_reference,
        coalesce(ranked_chunks.keeper_rank, ranked_documents.keeper_rank) as keeper_rank,
        oversized_texts.group_size
    from item_fates
    inner join ranked_documents on item_fates.doc_id = ranked_documents.doc_id
    left join ranked_chunks on if(item_fates.level = 'chunk', item_fates.item_id, null) = ranked_chunks.chunk_id
    left join oversized_texts
        on item_fates.level = oversized_texts.level and item_fates.text_hash = oversized_texts.text_hash
    where item_fates.fate = 'kept'
),

-- Documents that are alike as wholes are asked about as wholes, and not passage by passage.
between_documents as (
    select
        least(verdicts.a_doc_id, verdicts.b_doc_id) as a_doc_id,
        greatest(verdicts.a_doc_id, verdicts.b_doc_id) as b_doc_id,
        min(verdicts.score) as score,
        bool_or(standing_objections.rule = 'cause_matters' and verdicts.level = 'document') as is_ruled_out,
        min(verdicts.reason) filter (verdicts.decision = 'review' and verdicts.level = 'chunk') as reason
    from verdicts
    left join standing_objections
        on verdicts.a_chunk = standing_objections.a_chunk and verdicts.b_chunk = standing_objections.b_chunk
    where verdicts.level != 'label'
    group by all
    having
        bool_or(verdicts.decision = 'review' and verdicts.level = 'chunk')
        and bool_or(standing_objections.action = 'exclude' and standing_objections.is_about_place) is not true
),

decided as (
    select
        level,
        a_chunk as first_id,
        b_chunk as second_id,
        pair_key,
        decision,
        decided_by = 'override' as is_approved,
        rung,
        score,
        reason
    from verdicts
    where level = 'chunk'
    union all
    select
        'document' as level,
        decisions.a_doc_id as first_id,
        decisions.b_doc_id as second_id,
        null as pair_key,
        if(between_documents.reason is null, decisions.decision, 'review') as decision,
        decisions.is_approved,
        coalesce(decisions.rung, 'semantic') as rung,
        coalesce(decisions.score, between_documents.score) as score,
        coalesce(if(decisions.basis = 'chunks', between_documents.reason, null), decisions.reason) as reason
    from document_decisions as decisions
    left join between_documents
        on
            decisions.a_doc_id = between_documents.a_doc_id
            and decisions.b_doc_id = between_documents.b_doc_id
            and decisions.decision != 'merge'
            and between_documents.is_ruled_out is not true
            and (decisions.basis = 'chunks' or (decisions.basis = 'whole' and decisions.rung = 'lexical'))
),

-- One answer settles every copy of two passages, so they are asked about once.
waiting as (
    select
        decided.level,
        decided.first_id,
        decided.second_id,
        list_sort([
            decided.first_id || if(decided.level = 'document', '#whole', ''),
            decided.second_id || if(decided.level = 'document', '#whole', '')
        ]) as passage_ids,
        if(first_side.keeper_rank < second_side.keeper_rank, first_side, second_side) as keeper,
        if(first_side.keeper_rank < second_side.keeper_rank, second_side, first_side) as member,
        least(first_side.doc_id, second_side.doc_id) as first_doc_id,
        greatest(first_side.doc_id, second_side.doc_id) as second_doc_id,
        decided.rung,
        decided.score,
        if(decided.decision = 'review', decided.reason, format(
            'the group would have {} distinct texts, over the max_group_size of {}',
            greatest(first_side.group_size, second_side.group_size), settings.max_group_size
        )) as reason
    from decided
    inner join kept as first_side on decided.level = first_side.level and decided.first_id = first_side.item_id
    inner join kept as second_side on decided.level = second_side.level and decided.second_id = second_side.item_id
    cross join settings
    where
        not (first_side.is_reference and second_side.is_reference)
        and (
            decided.decision = 'review'
            or (
                decided.decision = 'merge'
                and decided.rung != 'exact'
                and not decided.is_approved
                and coalesce(first_side.group_size, second_side.group_size) is not null
            )
        )
    qualify
        decided.level = 'document'
        or row_number() over (partition by decided.pair_key order by decided.first_id, decided.second_id) = 1
),

best_scores as (
    select
        ends.chunk_id,
        max(ends.score) as score
    from (
        select
            unnest([a_chunk, b_chunk]) as chunk_id,
            unnest([b_chunk, a_chunk]) as other_id,
            score
        from verdicts
        where level = 'chunk' and a_doc_id != b_doc_id and rung != 'exact'
    ) as ends
    semi join kept on ends.other_id = kept.item_id and kept.level = 'chunk'
    group by ends.chunk_id
),

-- A rewrite stands out from its neighbours. Passages that are not close, and that both have a closer match, share a
-- subject. Those are many, so they are left to the labels.
distant as (
    select waiting.passage_ids
    from waiting
    inner join pair_evidence
        on waiting.passage_ids[1] = pair_evidence.a_chunk and waiting.passage_ids[2] = pair_evidence.b_chunk
    inner join best_scores as first_best on waiting.first_id = first_best.chunk_id
    inner join best_scores as second_best on waiting.second_id = second_best.chunk_id
    cross join search_floor
    where
        waiting.level = 'chunk'
        and not pair_evidence.is_same_wording
        and waiting.score < least(
            first_best.score, second_best.score, search_floor.close_score,
            (select min(thresholds.review_threshold) from thresholds)
        )
),

-- The likeliest pairs come first, and the passages of two documents stay together.
valued as (
    select
        *,
        bool_or(level = 'document') over same_documents as has_document_question,
        max(score) over same_documents + if(has_document_question, 0.05, 0) as worth
    from waiting
    window same_documents as (partition by first_doc_id, second_doc_id)
),

-- A kind of difference is a name for it only where an answer about the kind could excuse it.
named as (
    select distinct
        waiting.passage_ids,
        case
            when not {{ neardup.is_plain_difference() }} then [judged_differences.exact_cause]
            when judged_differences.general_cause in (judged_differences.cause, {{ neardup.capitals_cause() }})
                then [judged_differences.general_cause]
            else [judged_differences.cause, judged_differences.general_cause]
        end as names
    from waiting
    inner join judged_differences
        on waiting.passage_ids[1] = judged_differences.a_chunk and waiting.passage_ids[2] = judged_differences.b_chunk
    where waiting.rung = 'lexical' and judged_differences.excuse is null and judged_differences.kind != 'rewritten'
),

listed as (
    select
        passage_ids,
        list(names order by names) as by_words,
        list(distinct names[-1:] order by names[-1:]) as by_kind
    from named
    group by passage_ids
),

-- Nobody settles a pair by answering dozens of causes. It is named by their kinds, or else asked about on its own.
causes as (
    select
        passage_ids,
        if(len(by_words) <= {{ most_causes }}, by_words, by_kind) as causes
    from listed
    where len(by_kind) <= {{ most_causes }}
),

-- These rules object only to what is unexcused.
otherwise_held as (
    select distinct [a_chunk, b_chunk] as passage_ids
    from standing_objections
    where rule not in ('small_edit', 'figures_differ', 'negation_differs')
),

exclusions as (
    select
        unnest([a_doc_id, b_doc_id]) as doc_id,
        unnest([b_doc_id, a_doc_id]) as other_id
    from answered_documents
    where is_marked_apart
),

obstacles as (
    select
        item_fates.canonical_id as keeper_id,
        exclusions.other_id as member_id,
        min(item_fates.item_id) as obstacle_id
    from item_fates
    inner join exclusions on item_fates.item_id = exclusions.doc_id
    where item_fates.level = 'document' and item_fates.fate = 'dropped'
    group by item_fates.canonical_id, exclusions.other_id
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
            valued.worth desc, valued.first_doc_id asc, valued.second_doc_id asc,
            valued.score desc, valued.first_id asc, valued.second_id asc
    ) as place,
    valued.level = 'document'
    or not (valued.has_document_question or between_documents.is_ruled_out is true or distant.passage_ids is not null)
        as is_asked,
    distant.passage_ids is not null and not valued.has_document_question as is_distant,
    valued.keeper.is_reference as is_keeper_fixed,
    obstacles.obstacle_id,
    valued.rung,
    valued.score,
    valued.reason,
    coalesce(causes.causes, []) as causes,
    causes.causes is null or otherwise_held.passage_ids is not null as needs_own_answer
from valued
left join causes on valued.passage_ids = causes.passage_ids
left join distant on valued.passage_ids = distant.passage_ids
left join otherwise_held on valued.passage_ids = otherwise_held.passage_ids
left join between_documents
    on valued.first_doc_id = between_documents.a_doc_id and valued.second_doc_id = between_documents.b_doc_id
left join obstacles
    on
        if(valued.level = 'document', valued.keeper.doc_id, null) = obstacles.keeper_id
        and valued.member.doc_id = obstacles.member_id
