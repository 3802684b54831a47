{{ config(materialized='ephemeral') }}

with own_verdicts as (
    select * from {{ ref('neardup', 'own_verdicts') }}
),

chunk_coverage as (
    select * from {{ ref('neardup', 'chunk_coverage') }}
),

passage_vetoes as (
    select * from {{ ref('neardup', 'passage_vetoes') }}
),

judged as (
    select
        pair_id,
        whole as whole_verdict,
        coverage.weakest,
        vetoes.rule as veto_rule,
        coalesce(coverage.approval is not null or whole.decided_by = 'override', false) as is_approved,
        case
            when vetoes.reason is not null then ['exclude', 'whole', 'veto', vetoes.reason]
            when whole.decision = 'merge'
                then ['merge', 'whole', whole.decided_by, 'as whole documents, ' || whole.reason]
            -- Chunks that match have been through the verifier themselves.
            when whole.rule != 'unsupported_sentence' and (coverage.approval is null or whole.decision != 'review')
                then [whole.decision, 'whole', whole.decided_by, whole.reason]
            when coverage.is_covered and not coverage.is_reordered
                then ['merge', 'chunks', 'coverage', concat(
                    case
                        when coverage.matched_count = 2 then ''
                        when coverage.approval is null then 'every chunk has a match, and in the weakest '
                        else 'every chunk has a match, and one is '
                    end,
                    coalesce(coverage.approval, coverage.weakest.reason)
                )]
            when whole.rule is not null then [whole.decision, 'whole', whole.decided_by, whole.reason]
            when coverage.is_covered
                then ['review', 'chunks', 'coverage', 'every chunk has a match, but in another order']
            else ['distinct', 'chunks', 'coverage', format(
                'only {} of their {} chunks have an accepted match in the other',
                coverage.matched_count, coverage.needed_count
            )]
        end as outcome
    from chunk_coverage as coverage
    left join own_verdicts as whole using (pair_id)
    left join passage_vetoes as vetoes using (pair_id)
)

select
    pair_id,
    outcome[1] as decision,
    outcome[2] as basis,
    outcome[3] as decided_by,
    if(decided_by = 'rule', whole_verdict.rule, veto_rule) as rule,
    if(basis = 'whole', whole_verdict.rung, weakest.rung) as rung,
    if(basis = 'whole', whole_verdict.score, weakest.score) as score,
    if(basis = 'whole', null, weakest.threshold) as threshold,
    is_approved,
    outcome[4] as reason
from judged
