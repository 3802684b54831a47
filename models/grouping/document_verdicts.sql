{{ config(materialized='ephemeral') }}

with copy_verdicts as (
    select * from {{ ref('neardup', 'copy_verdicts') }}
),

whole_verdicts as (
    select * from {{ ref('neardup', 'whole_verdicts') }}
),

answered_documents as (
    select * from {{ ref('neardup', 'answered_documents') }}
),

compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

-- Each step speaks for a pair unless a stronger one does. Copies that merge, and vetoes, outrank what wholes say.
offered as (
    select
        answered_documents.*,
        1 as precedence,
        'answer' as basis,
        'override' as decided_by,
        compared_pairs.rung,
        coalesce(compared_pairs.jaccard, copy_verdicts.score, whole_verdicts.score, 0) as score,
        answered_documents.decision = 'merge' as is_approved
    from answered_documents
    inner join compared_pairs using (pair_id)
    inner join copy_verdicts using (pair_id)
    left join whole_verdicts using (pair_id)
    union all by name
    select
        *,
        if(decision = 'merge' or decided_by = 'veto', 2, 4) as precedence
    from copy_verdicts
    union all by name
    select
        *,
        3 as precedence,
        false as is_approved
    from whole_verdicts
)

select * exclude (precedence) from offered
qualify precedence = min(precedence) over (partition by pair_id)
