{{ config(materialized='ephemeral') }}

with overrides as (
    select * from {{ ref('neardup', 'overrides') }}
),

compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

whole_pairs as (
    select * from {{ ref('neardup', 'whole_pairs') }}
),

whole_findings as (
    select * from {{ ref('neardup', 'whole_findings') }}
),

thresholds as (
    select * from {{ ref('neardup', 'thresholds') }}
    where score_name = 'learned'
),

document_scores as (
    select * from {{ ref('neardup', 'document_scores') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

decided as (
    select
        whole_pairs.*,
        document_scores.score as learned_score,
        thresholds.merge_threshold,
        settings.threshold as pinned_threshold,
        settings.support,
        case
            -- Where facts count, near copies are for the rules, and their chunks may still show that they match.
            when
                settings.support != 'none' and compared_pairs.is_near_copy and whole_findings.basis is null
                and not coalesce(document_scores.is_eligible, false)
                then null
            when
                whole_findings.basis is null and not whole_pairs.may_be_rewrite
                and whole_pairs.overlap.conflicting_code > 0
                then ['distinct', 'coverage', 'as wholes, each has a figure that the other lacks']
            when whole_findings.basis is null and not whole_pairs.may_be_rewrite
                then ['distinct', 'coverage', format(
                    'as wholes, the sentences of the shorter are {:.0f}% covered and those of the longer {:.0f}%',
                    100 * whole_pairs.shorter_covered, 100 * whole_pairs.longer_covered
                )]
            when whole_findings.veto_action is not null
                then [whole_findings.veto_action, 'rule', whole_findings.veto_reason]
            when whole_findings.basis is not null
                then [whole_findings.decision, whole_findings.basis, whole_findings.reason]
            -- A mean of many chunks' vectors is close for any two texts on one subject, so the cosine needs company.
            when
                whole_pairs.alike.cosine >= settings.threshold
                and (
                    whole_pairs.are_single_chunks
                    or (whole_pairs.shorter_covered >= 0.4 and not whole_pairs.names_conflict)
                )
                then ['merge', 'cosine', format(
                    'as whole documents, their cosine {:.3f} reaches the pinned threshold {}',
                    whole_pairs.alike.cosine, settings.threshold
                )]
            when document_scores.score >= thresholds.merge_threshold and settings.threshold is null
                then ['merge', 'score', format(
                    'as whole documents, their learned score {:.3f} reaches the calibrated threshold {}',
                    document_scores.score, thresholds.merge_threshold
                )]
            -- A label answers the question that review would ask, once the labels agree with the score.
            when
                overrides.verdict = 'confirmed' and thresholds.are_labels_sound
                and document_scores.score >= thresholds.review_threshold
                then ['merge', 'label', format(
                    'they were labelled duplicate, and their learned score {:.3f} agrees', document_scores.score
                )]
            when document_scores.score >= thresholds.review_threshold
                then ['review', 'score', format(
                    'may be the same, with a learned score of {:.3f}, but that is not enough to merge',
                    document_scores.score
                )]
            when settings.support != 'none' and compared_pairs.is_near_copy then null
            when document_scores.score is not null
                then ['distinct', 'score', format(
                    'the learned score {:.3f} is under the review threshold {}',
                    document_scores.score, thresholds.review_threshold
                )]
            when whole_pairs.overlap.fills_a_template and whole_pairs.names_agree
                then ['review', 'score', 'they have one title, but look like two uses of one template']
            when whole_pairs.may_be_version and list_contains(settings.also_merges, 'versions')
                then [
                    'review', 'score', 'they may be versions, but their edits could be those of a template or a sequel'
                ]
            when whole_pairs.overlap.jaccard >= 0.8 or (whole_pairs.leads.weaker > 0 and whole_pairs.alike.blend >= 0.5)
                then ['review', 'score', 'may be the same, but there is no learned score to say so']
            else ['distinct', 'score', 'they are not each other''s close match, and there is no learned score']
        end as outcome
    from whole_pairs
    inner join whole_findings using (pair_id)
    inner join compared_pairs using (pair_id)
    left join document_scores using (pair_id)
    left join overrides on compared_pairs.pair_key = overrides.pair_key
    cross join thresholds
    cross join settings
    where compared_pairs.is_compared
)

select
    pair_id,
    outcome[1] as decision,
    outcome[2] as basis,
    'whole ' || basis as decided_by,
    if(basis in ('excerpt', 'version'), 'lexical', 'semantic') as rung,
    case basis
        when 'excerpt' then decided.overlap.contained
        when 'version' then decided.overlap.jaccard
        when 'cosine' then decided.alike.cosine
        else coalesce(learned_score, decided.alike.blend)
    end as score,
    case basis when 'cosine' then pinned_threshold when 'score' then merge_threshold end as threshold,
    if(basis = 'excerpt' or support = 'keeper', longer_doc_id, null) as keeper_id,
    outcome[3] as reason
from decided
where outcome is not null
