{{ config(materialized='ephemeral') }}

with item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

objections as (
    select * from {{ ref('neardup', 'objections') }}
),

merge_excuses as (
    select * from {{ ref('neardup', 'merge_excuses') }}
),

signal_contributions as (
    select * from {{ ref('neardup', 'signal_contributions') }}
),

residual_scores as (
    select * from {{ ref('neardup', 'residual_scores') }}
),

documents as (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

thresholds as (
    select * from {{ ref('neardup', 'thresholds') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

merged as (
    select
        item_fates.*,
        verdicts.pair_id,
        verdicts.a_id,
        verdicts.b_id,
        verdicts.jaccard as pair_jaccard,
        verdicts.cosine,
        verdicts.basis,
        verdicts.decided_by
    from item_fates
    inner join verdicts
        on
            item_fates.level = verdicts.level
            and least(item_fates.item_id, item_fates.match_id) = verdicts.a_id
            and greatest(item_fates.item_id, item_fates.match_id) = verdicts.b_id
    where item_fates.canonical_id is not null
),

-- An objection to a pair that merged all the same was answered by an approval, by labels or by the definition.
answered as (
    select
        objections.pair_id,
        objections.rule
    from objections
    semi join merged on objections.pair_id = merged.pair_id and merged.basis is distinct from 'chunks'
    union
    select
        merged.pair_id,
        objections.rule
    from objections
    inner join verdicts as parts on objections.pair_id = parts.pair_id
    inner join merged on parts.document_pair_id = merged.pair_id
    where merged.basis = 'chunks' and parts.level = 'chunk' and parts.decision = 'merge'
),

waived as (
    select
        pair_id,
        list(rule order by rule) as rules
    from answered
    group by pair_id
),

signals as (
    select
        merged.pair_id,
        list(
            struct_pack(signal, value := cast(value as double), contribution := cast(contribution as double))
            order by abs(contribution) desc, signal asc
        ) as signals
    from signal_contributions as terms
    inner join merged on terms.a_doc_id = merged.a_id and terms.b_doc_id = merged.b_id
    where merged.basis in ('score', 'label')
    group by merged.pair_id
),

-- The threshold that the pair met. A family's own comes before that of the corpus.
sources as (
    select
        merged.pair_id,
        arg_min(
            thresholds.explanation || coalesce(' It is that of the family "' || thresholds.family || '".', ''),
            list_position([own.family, keeper.family, null], thresholds.family)
        ) as explanation
    from merged
    inner join documents as own on merged.doc_id = own.doc_id
    inner join documents as keeper on merged.canonical_doc_id = keeper.doc_id
    inner join thresholds on merged.threshold = thresholds.merge_threshold
    where
        if(merged.basis = 'score', thresholds.score_name = 'learned', thresholds.level = 'chunk')
        and (thresholds.family is null or thresholds.family in (own.family, keeper.family))
        and (merged.level = 'document' or merged.decided_by = 'threshold')
    group by merged.pair_id
)

select
    merged.level,
    merged.item_id as dropped_id,
    merged.reason,
    case
        when merged.basis = 'answer' then 'answered_documents'
        when merged.basis in ('whole', 'chunks') then 'copy_verdicts'
        when merged.basis is not null then 'whole_verdicts'
        when merged.decided_by = 'override' then 'overrides'
        when merged.decided_by = 'edit kind' then 'edit_kinds'
        else 'own_verdicts'
    end as decided_in,
    merged.rung,
    merged.score,
    merged.pair_jaccard as jaccard,
    merged.cosine,
    residual_scores.residual_score,
    if(sources.explanation is null, null, merged.threshold) as threshold,
    sources.explanation as threshold_source,
    coalesce(merge_excuses.excuses, []) as excuses,
    coalesce(signals.signals, []) as signals,
    coalesce(waived.rules, []) as rules_waived,
    list_filter(settings.active_rules, lambda rule: not list_contains(rules_waived, rule)) as rules_passed
from merged
left join merge_excuses using (pair_id)
left join signals using (pair_id)
left join waived using (pair_id)
left join sources using (pair_id)
left join residual_scores on merged.a_id = residual_scores.a_chunk and merged.b_id = residual_scores.b_chunk
cross join settings
