with item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

score_card as (
    select * from {{ ref('neardup', 'score_card') }}
),

signal_contributions as (
    select * from {{ ref('neardup', 'signal_contributions') }}
),

verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

document_decisions as (
    select * from {{ ref('neardup', 'document_decisions') }}
),

document_candidates as (
    select * from {{ ref('neardup', 'document_candidates') }}
),

objections as (
    select * from {{ ref('neardup', 'objections') }}
),

judged_differences as (
    select * from {{ ref('neardup', 'judged_differences') }}
),

cause_answers as (
    select * from {{ ref('neardup', 'answers') }}
    where kind = 'cause'
),

residual_scores as (
    select * from {{ ref('neardup', 'residual_scores') }}
),

documents as (
    select * from {{ ref('neardup', 'documents') }}
),

thresholds as (
    select * from {{ ref('neardup', 'thresholds') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

members as (
    select
        *,
        least(item_id, canonical_id) as a_id,
        greatest(item_id, canonical_id) as b_id
    from item_fates
    where canonical_id is not null
),

-- An objection to a pair that merged all the same was answered by an approval, by labels or by the definition.
answered as (
    select
        verdicts.level,
        verdicts.a_chunk,
        verdicts.b_chunk,
        least(verdicts.a_doc_id, verdicts.b_doc_id) as first_doc_id,
        greatest(verdicts.a_doc_id, verdicts.b_doc_id) as second_doc_id,
        objections.rule
    from objections
    inner join verdicts on objections.a_chunk = verdicts.a_chunk and objections.b_chunk = verdicts.b_chunk
    where verdicts.decision = 'merge' or verdicts.level = 'document'
),

waived_for_chunks as (
    select
        a_chunk,
        b_chunk,
        list(rule order by rule) as rules
    from answered
    where level = 'chunk'
    group by a_chunk, b_chunk
),

waived_for_documents as (
    select
        first_doc_id,
        second_doc_id,
        level = 'document' as is_whole,
        list(distinct rule order by rule) as rules
    from answered
    group by all
),

-- A document that matched chunk by chunk rests on the excuses of those chunks.
excused_pairs as (
    select
        unnest(if(verdicts.level = 'chunk', ['chunk', 'chunks'], ['whole'])) as basis,
        verdicts.*
    from verdicts
    where verdicts.decision = 'merge' and verdicts.level != 'label' and verdicts.rung != 'exact'
),

harmless_answers as (
    select
        cause,
        arg_min(
            labeller || ' answered yes' || coalesce(strftime(answered_at, ' on %Y-%m-%d'), '') || ' to: ' || cause,
            sequence
        ) as answer
    from cause_answers
    where verdict = 'harmless'
    group by cause
),

excused as (
    select
        excused_pairs.basis,
        if(basis = 'chunk', excused_pairs.a_chunk, least(excused_pairs.a_doc_id, excused_pairs.b_doc_id)) as a_id,
        if(basis = 'chunk', excused_pairs.b_chunk, greatest(excused_pairs.a_doc_id, excused_pairs.b_doc_id)) as b_id,
        judged_differences.excuse,
        count(*) as difference_count,
        arg_min(judged_differences.exact_cause, (judged_differences.a_chunk, judged_differences.difference_number))
        || coalesce(' (' || array_to_string(
            list_sort(list_distinct(
                list(coalesce(by_words.answer, by_kind.answer)) filter (judged_differences.excuse = 'harmless_cause')
            )), '; '
        ) || ')', '') as example
    from excused_pairs
    inner join judged_differences
        on excused_pairs.a_chunk = judged_differences.a_chunk and excused_pairs.b_chunk = judged_differences.b_chunk
    left join harmless_answers as by_words on judged_differences.exact_cause = by_words.cause
    left join harmless_answers as by_kind on judged_differences.general_cause = by_kind.cause
    where judged_differences.excuse is not null
    group by all
),

excuses as (
    select
        basis,
        a_id,
        b_id,
        list(struct_pack(excuse, difference_count, example) order by excuse) as excuses
    from excused
    group by all
),

signals as (
    select
        a_doc_id,
        b_doc_id,
        list(
            struct_pack(signal, value := cast(value as double), contribution := cast(contribution as double))
            order by abs(contribution) desc, signal asc
        ) as signals
    from signal_contributions
    semi join members on signal_contributions.a_doc_id = members.a_id and signal_contributions.b_doc_id = members.b_id
    group by a_doc_id, b_doc_id
),

evidence as (
    select
        members.*,
        verdicts.cosine,
        residual_scores.residual_score,
        if(verdicts.decided_by = 'threshold', members.threshold, null) as applied_threshold,
        waived_for_chunks.rules as waived,
        'chunk' as basis,
        case verdicts.decided_by
            when 'override' then 'overrides'
            when 'edit kind' then 'edit_kinds'
            else 'verdicts'
        end as decided_in
    from members
    left join verdicts on members.a_id = verdicts.a_chunk and members.b_id = verdicts.b_chunk
    left join residual_scores on members.a_id = residual_scores.a_chunk and members.b_id = residual_scores.b_chunk
    left join waived_for_chunks on members.a_id = waived_for_chunks.a_chunk and members.b_id = waived_for_chunks.b_chunk
    where members.level = 'chunk'
    union all by name
    select
        members.* replace (document_candidates.jaccard as jaccard),
        members.threshold as applied_threshold,
        document_decisions.basis,
        waived_for_documents.rules as waived,
        case
            when document_decisions.basis = 'answer' then 'answered_documents'
            when document_decisions.basis in ('whole', 'chunks') then 'document_decisions'
            else 'whole_verdicts'
        end as decided_in
    from members
    left join document_decisions
        on members.a_id = document_decisions.a_doc_id and members.b_id = document_decisions.b_doc_id
    left join document_candidates
        on members.a_id = document_candidates.a_doc_id and members.b_id = document_candidates.b_doc_id
    left join waived_for_documents
        on
            members.a_id = waived_for_documents.first_doc_id
            and members.b_id = waived_for_documents.second_doc_id
            and (document_decisions.basis != 'chunks') = waived_for_documents.is_whole
    where members.level = 'document'
)

select
    evidence.level,
    evidence.item_id as dropped_id,
    evidence.reason,
    evidence.decided_in,
    evidence.rung,
    evidence.score,
    evidence.jaccard,
    evidence.cosine,
    evidence.residual_score,
    evidence.applied_threshold as threshold,
    case
        when evidence.applied_threshold is null then null
        when evidence.basis = 'score' then (select score_card.explanation from score_card)
        when own_family.merge_threshold = evidence.applied_threshold
            then format('{} It is that of the family "{}".', own_family.explanation, own_family.family)
        when keeper_family.merge_threshold = evidence.applied_threshold
            then format('{} It is that of the family "{}".', keeper_family.explanation, keeper_family.family)
        else corpus.explanation
    end as threshold_source,
    coalesce(excuses.excuses, []) as excuses,
    coalesce(signals.signals, []) as signals,
    coalesce(evidence.waived, []) as rules_waived,
    list_filter(settings.active_rules, lambda rule: not list_contains(coalesce(evidence.waived, []), rule))
        as rules_passed
from evidence
inner join documents as own on evidence.doc_id = own.doc_id
inner join documents as keeper on evidence.canonical_doc_id = keeper.doc_id
left join excuses
    on
        if(evidence.basis = 'excerpt', 'whole', evidence.basis) = excuses.basis
        and evidence.a_id = excuses.a_id
        and evidence.b_id = excuses.b_id
left join signals
    on if(evidence.basis = 'score', evidence.a_id, null) = signals.a_doc_id and evidence.b_id = signals.b_doc_id
left join thresholds as own_family on own.family = own_family.family
left join thresholds as keeper_family on keeper.family = keeper_family.family
inner join thresholds as corpus on corpus.family is null
cross join settings
