{{ config(materialized='ephemeral') }}

with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

standing_objections as (
    select * from {{ ref('neardup', 'standing_objections') }}
),

overrides as (
    select * from {{ ref('neardup', 'overrides') }}
),

answered_documents as (
    select * from {{ ref('neardup', 'answered_documents') }}
),

edit_kinds as (
    select * from {{ ref('neardup', 'edit_kinds') }}
),

thresholds as (
    select * from {{ ref('neardup', 'thresholds') }}
    where level = 'chunk'
),

objected as (
    select
        pair_id,
        unnest(arg_min(struct_pack(rule, action, reason), (action, rule_number)))
    from standing_objections
    group by pair_id
),

-- A pair across two families takes the stricter threshold, and none if either has none.
-- For review it takes the looser.
with_thresholds as (
    select
        pair_evidence.*,
        if(a_family.origin is null, corpus.merge_threshold, a_family.merge_threshold) as a_threshold,
        if(b_family.origin is null, corpus.merge_threshold, b_family.merge_threshold) as b_threshold,
        if(a_threshold + b_threshold is null, null, greatest(a_threshold, b_threshold)) as threshold,
        least(
            coalesce(a_family.review_threshold, corpus.review_threshold),
            coalesce(b_family.review_threshold, corpus.review_threshold)
        ) as review_threshold,
        if(corpus.origin = 'pinned', 'pinned', 'calibrated') as threshold_origin
    from pair_evidence
    inner join thresholds as corpus on corpus.family is null
    left join thresholds as a_family on pair_evidence.a_family = a_family.family
    left join thresholds as b_family on pair_evidence.b_family = b_family.family
),

decided as (
    select
        pairs.*,
        objected.rule,
        case
            when overrides.verdict = 'never' then ['distinct', 'override', overrides.reason]
            when answered_documents.is_marked_apart and pairs.rung != 'exact'
                then ['distinct', 'documents', 'their documents were ' || answered_documents.reason]
            when objected.rule is not null then [objected.action, 'rule', objected.rule || ': ' || objected.reason]
            when overrides.verdict = 'always' then ['merge', 'override', overrides.reason]
            when pairs.rung = 'exact' then ['merge', 'exact', 'the texts are identical']
            when overrides.verdict = 'confirmed' and pairs.rung = 'lexical' and pairs.words_differ
                then ['merge', 'override', overrides.reason]
            when edit_kinds.is_released and pairs.changed_words <= edit_kinds.max_changed_words
                then ['merge', 'edit kind', format('labels show that text {} is harmless here', pairs.edit_kind)]
            when pairs.rung = 'lexical'
                then ['merge', 'lexical', format(
                    'the wording is nearly the same (Jaccard {:.2f}), and {}',
                    pairs.jaccard, if(pairs.words_differ, 'no rule objects', 'an excuse covers every difference')
                )]
            when pairs.score >= pairs.threshold
                then ['merge', 'threshold', format(
                    'the score {:.3f} reaches the {} threshold {}', pairs.score, pairs.threshold_origin, pairs.threshold
                )]
            when pairs.score < pairs.review_threshold
                then ['distinct', 'threshold', format(
                    'the score {:.3f} is under the review threshold {}', pairs.score, pairs.review_threshold
                )]
            when pairs.score < pairs.threshold
                then ['review', 'threshold', format(
                    'may be a rewrite, but scores under the {} threshold', pairs.threshold_origin
                )]
            else ['review', 'threshold', 'may be a rewrite, but there is no threshold to say so']
        end as outcome
    from with_thresholds as pairs
    left join objected using (pair_id)
    left join overrides on {{ neardup.is_overridden('pairs') }}
    left join answered_documents
        on pairs.document_pair_id = answered_documents.pair_id
    left join edit_kinds on pairs.edit_kind = edit_kinds.edit_kind
)

select
    pair_id,
    document_pair_id,
    a_chunk,
    b_chunk,
    level,
    a_hash,
    b_hash,
    words_differ,
    rung,
    score,
    threshold,
    outcome[1] as decision,
    outcome[2] as decided_by,
    rule,
    outcome[3] as reason
from decided
