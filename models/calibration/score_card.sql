with score_bands as (
    select * from {{ ref('neardup', 'score_bands') }}
),

whole_labels as (
    select * from {{ ref('neardup', 'whole_labels') }}
),

document_scores as (
    select * from {{ ref('neardup', 'document_scores') }}
),

document_sample as (
    select * from {{ ref('neardup', 'document_sample') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

bands as (
    select * rename (score_name as family) from score_bands
),

judged as (
    {{ neardup.judged_cutoffs('bands') }}
),

chosen as (
    select
        arg_min(judged, cutoff) filter (family = 'learned' and can_merge and cutoff > 0) as merging,
        arg_min(judged, cutoff) filter (family = 'cosine' and can_merge and cutoff > 0) as by_cosine,
        arg_min(judged, (labels_short, cutoff)) filter (family = 'learned' and is_within_tolerance) as promising,
        min(false_merge_rate) filter (family = 'learned') as best_rate
    from judged
),

counts as (
    select
        count(*) as labelled,
        count(*) filter (is_duplicate) as duplicates,
        (
            select count(*) from document_scores
            where is_sampled and is_eligible
        ) as pairs,
        (select count(score) > 0 from document_scores) as is_fitted,
        (select count(*) from document_sample) as sample_size
    from whole_labels
),

above as (
    select coalesce(sum(bands.labelled - bands.duplicates), 0) as held_back
    from bands
    inner join chosen on bands.family = 'learned' and bands.band_lower >= chosen.merging.cutoff
),

-- Review goes down to the last band in which a fair share are duplicates.
doubtful as (
    select coalesce(min(band_lower) filter (duplicate_rate >= 0.25 and band_lower > 0), 0.5) as cutoff
    from bands
    where family = 'learned'
)

select
    counts.pairs,
    counts.labelled,
    counts.duplicates,
    counts.is_fitted,
    chosen.merging.cutoff as merge_threshold,
    if(counts.is_fitted, least(doubtful.cutoff, merge_threshold), null) as review_threshold,
    coalesce(chosen.merging.merged_pairs, 0) as merged_pairs,
    chosen.merging.false_merge_rate,
    -- Pairs labelled distinct count against the score, but do not merge. So the merges made may be cleaner than it is.
    if(merge_threshold is null, null, greatest(0, chosen.merging.false_merge_low - above.held_back / merged_pairs))
        as false_merge_low,
    chosen.merging.false_merge_high,
    chosen.merging.false_merge_bound,
    chosen.merging.false_miss_rate,
    chosen.by_cosine.cutoff as cosine_threshold,
    coalesce(chosen.by_cosine.merged_pairs, 0) as cosine_merged_pairs,
    chosen.by_cosine.false_miss_rate as cosine_false_miss_rate,
    case
        when merge_threshold is not null or counts.sample_size = 0 then null
        when not counts.is_fitted or chosen.promising is not null or counts.labelled <= settings.round_labels
            then counts.sample_size
    end as labels_needed,
    case
        when merge_threshold is not null
            then format(
                'Documents merge from a learned score of {}, by {} labels: {:.1f}% false merges ({:.1f}% to {:.1f}% '
                || 'at 95% confidence). It passes {} pairs, where the cosine alone would pass {}.',
                merge_threshold, counts.labelled, 100 * chosen.merging.false_merge_rate, 100 * false_merge_low,
                100 * chosen.merging.false_merge_high, merged_pairs, cosine_merged_pairs
            )
        when counts.pairs = 0 then 'There is no pair of documents for a learned score to decide.'
        else 'No document merges by the learned score: ' || case
            when counts.labelled = 0 then 'there are no labels yet.'
            when counts.duplicates in (0, counts.labelled)
                then format(
                    'all {} labels say {}, and a fit needs both answers.',
                    counts.labelled, if(counts.duplicates = 0, 'no', 'yes')
                )
            when not counts.is_fitted
                then format(
                    '{} labels, {} of them yes, are too few. A fit needs {{ neardup.labels_to_fit().all }}, '
                    || 'with {{ neardup.labels_to_fit().each }} of each answer.', counts.labelled, counts.duplicates
                )
            when chosen.promising is not null
                then format(
                    'at {} the false-merge rate could still be {:.1f}%, over the ceiling of {:.0f}%.',
                    chosen.promising.cutoff, 100 * chosen.promising.false_merge_bound, 100 * settings.merge_ceiling
                )
            else format(
                'by {} labels, no cutoff is within the tolerance of {:.1f}% false merges{}.',
                counts.labelled, 100 * settings.merge_tolerance,
                coalesce(format(' ({:.1f}% at best)', 100 * chosen.best_rate), '')
            )
        end || case
            when labels_needed is not null
                then format(' The next sample has {} pairs of documents, which could settle it.', labels_needed)
            when counts.sample_size = 0
                then ' No pair is left to label. To merge those that are labelled duplicate, set merge_labelled.'
            else ' More labels are unlikely to settle it: add a signal, or approve pairs in review.'
        end
    end as explanation
from counts
cross join chosen
cross join above
cross join doubtful
cross join settings
