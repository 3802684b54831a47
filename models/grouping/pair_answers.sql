{{ config(materialized='ephemeral') }}

with compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
    where level != 'label'
),

overrides as (
    select * from {{ ref('neardup', 'overrides') }}
),

answered_documents as (
    select * from {{ ref('neardup', 'answered_documents') }}
),

judged_differences as (
    select * from {{ ref('neardup', 'judged_differences') }}
    where excuse is null or excuse = 'harmless_cause'
),

cause_answers as (
    select * from {{ ref('neardup', 'answers') }}
    where kind = 'cause' and verdict != 'unsure'
),

named as (
    select
        a_chunk,
        b_chunk,
        if(excuse is null, 'matters', 'harmless') as verdict,
        unnest([exact_cause, general_cause]) as cause
    from judged_differences
    where exists (select 1 from cause_answers)
),

given as (
    select
        compared_pairs.pair_id,
        compared_pairs.document_pair_id,
        overrides.answer_id,
        overrides.verdict != 'never' as is_yes,
        false as is_cause
    from compared_pairs
    inner join overrides on {{ neardup.is_overridden('compared_pairs') }}
    union all
    select
        pair_id,
        pair_id as document_pair_id,
        answer_id,
        decision = 'merge' as is_yes,
        false as is_cause
    from answered_documents
    union all
    select
        compared_pairs.pair_id,
        compared_pairs.document_pair_id,
        cause_answers.sequence as answer_id,
        verdict = 'harmless' as is_yes,
        true as is_cause
    from named
    inner join cause_answers using (cause, verdict)
    inner join compared_pairs using (a_chunk, b_chunk)
),

-- An answer about two passages bears on their documents too.
spread as (
    select
        * exclude (pair_id, document_pair_id),
        unnest([pair_id, document_pair_id]) as pair_id,
        unnest([true, false]) as is_own
    from given
)

select
    pair_id,
    is_yes,
    arg_max(answer_id, (is_own and not is_cause, answer_id)) as answer_id,
    bool_or(is_cause) as has_cause,
    bool_or(is_cause and is_own) as has_own_cause
from spread
group by pair_id, is_yes
