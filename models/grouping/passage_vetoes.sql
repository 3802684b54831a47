{{ config(materialized='ephemeral') }}

with own_verdicts as (
    select * from {{ ref('neardup', 'own_verdicts') }}
),

compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

standing_objections as (
    select * from {{ ref('neardup', 'standing_objections') }}
),

ranked_chunks as (
    select * from {{ ref('neardup', 'ranked_chunks') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

marked_apart as (
    select * from own_verdicts
    where decided_by = 'override' and decision = 'distinct'
),

vetoes as (
    select
        document_pair_id as pair_id,
        'two of their chunks: ' || reason as reason,
        words_differ
    from marked_apart
    union all
    -- The answer follows the two texts into any other documents that have them.
    select
        pairs.pair_id,
        'two of their chunks: ' || marked_apart.reason as reason,
        marked_apart.words_differ
    from marked_apart
    inner join ranked_chunks as a_side on marked_apart.a_hash = a_side.text_hash
    inner join ranked_chunks as b_side on marked_apart.b_hash = b_side.text_hash
    inner join compared_pairs as pairs
        on {{ neardup.document_pair_id('a_side.doc_id', 'b_side.doc_id') }} = pairs.pair_id
    where pairs.rung != 'exact'
    union all by name
    select
        standing_objections.document_pair_id as pair_id,
        standing_objections.rule,
        standing_objections.rule || ': ' || standing_objections.reason as reason,
        false as words_differ
    from standing_objections
    inner join settings on list_contains(settings.extra_rules, standing_objections.rule)
    where standing_objections.level = 'chunk'
)

select
    pair_id,
    arg_min_null(vetoes.rule, vetoes.reason) as rule,
    min(vetoes.reason) as reason
from vetoes
left join own_verdicts as whole using (pair_id)
-- Two documents with the same words may be cut differently. That their chunks then differ says nothing of them.
where not vetoes.words_differ or coalesce(whole.words_differ, true)
group by pair_id
