with chosen_cutoffs as (
    select * from {{ ref('neardup', 'chosen_cutoffs') }}
),

score_bands as (
    select * from {{ ref('neardup', 'score_bands') }}
),

label_scores as (
    select * from {{ ref('neardup', 'label_scores') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

scales as (
    select distinct
        scale,
        level,
        score_name,
        family
    from score_bands
),

label_counts as (
    select
        count(*) as all_labels,
        count(*) filter (level = 'document' and is_counted) as whole_labels,
        count(*) filter (level = 'document' and is_counted and is_duplicate) as whole_duplicates,
        count(score) filter (level = 'document') > 0 as is_fitted
    from label_scores
),

chosen as (
    select
        *,
        if(scales.level = 'chunk', settings.threshold, null) as pinned,
        if(scales.level = 'chunk', 'No rewrite merges', 'No document merges by the learned score') as nothing_merges
    from chosen_cutoffs
    inner join scales using (scale)
    cross join label_counts
    cross join settings
)

select
    level,
    score_name,
    family,
    coalesce(pinned, cutoff) as merge_threshold,
    case
        -- The learned score is a probability, so it says by itself which pairs are worth a look.
        when score_name = 'learned' then if(is_fitted, least(1 - review_tolerance, merge_threshold), null)
        when review_cutoff is not null then least(review_cutoff, merge_threshold)
    end as review_threshold,
    case
        when pinned is not null then 'pinned'
        when merge_threshold is not null then 'labels'
        else 'none'
    end as origin,
    pairs,
    if(level = 'chunk', chosen.labelled, whole_labels) as labelled,
    are_labels_sound,
    {% for column in [
        'merged_pairs', 'false_merge_rate', 'false_merge_high', 'false_merge_bound', 'false_miss_rate',
        'overall_false_miss_rate'
    ] %}
        if(origin = 'labels', merging.{{ column }}, null) as {{ column }},
    {% endfor %}
    -- Pairs labelled distinct count against the score, but do not merge. So the merges made may be cleaner than it is.
    if(origin = 'labels', greatest(0, merging.false_merge_low - merging.refused_pairs / merging.merged_pairs), null)
        as false_merge_low,
    -- No more are asked for than there are pairs left to label.
    if(pinned is null and labels_short <= hopeful.unlabelled_pairs, cast(labels_short as bigint), null)
        as more_labels,
    if(more_labels is null, null, hopeful.cutoff) as next_threshold,
    if(more_labels is null, null, hopeful.merged_pairs - coalesce(merging.merged_pairs, 0)) as more_merges,
    case
        when origin = 'pinned' then format('The threshold {} is pinned for {}.', merge_threshold, model_name)
        when origin = 'labels'
            then format(
                'The threshold {} {}comes from {} of your {} labelled pairs: {:.1f}% false merges, and at most {:.1f}% '
                || 'at 95% confidence.',
                merge_threshold, if(score_name = 'learned', 'of the learned score ', ''), chosen.labelled, all_labels,
                100 * merging.false_merge_rate, 100 * merging.false_merge_bound
            )
        when level = 'chunk' and quick then 'A quick run looks for no rewrites, so it has no threshold.'
        when pairs = 0 then 'There is no threshold, and no pair for one to decide.'
        when level = 'document' and whole_labels > 0 and not is_fitted
            then format(
                '{}: {} labels, {} of them yes, are too few. A fit needs {{ neardup.labels_to_fit().all }}, '
                || 'with {{ neardup.labels_to_fit().each }} of each answer.',
                nothing_merges, whole_labels, whole_duplicates
            )
        when promising is not null
            then format(
                '{}: at {} the false-merge rate could still be {:.1f}%, over the ceiling of {:.0f}%.',
                nothing_merges, promising.cutoff, 100 * promising.false_merge_bound, 100 * merge_ceiling
            ) || if(more_labels is not null or (level = 'document' and are_labels_sound), '', format(
                ' Labels cannot settle it, since only {} pairs are left. To merge the pairs that '
                || 'are labelled duplicate, set merge_labelled.', promising.unlabelled_pairs
            ))
        when best_rate is null
            then format(
                '{}, because {}.{}',
                nothing_merges,
                case
                    when chosen.labelled > 0 then 'the highest band has no labels'
                    when all_labels > 0 then 'no label bears on the threshold yet'
                    else 'there are no labels yet'
                end,
                if(
                    more_labels is not null or level = 'document', '',
                    ' There are too few pairs to measure a threshold on: approve them in review.'
                )
            )
        else format(
            '{}: every threshold tried has too many false merges ({:.1f}% at best, against a tolerance of {:.1f}%) or '
            || 'a band under {:.0f}% duplicates. {}',
            nothing_merges, 100 * best_rate, 100 * merge_tolerance, 100 * min_band_rate,
            if(
                score_name = 'learned', 'More labels teach the score, and so may a signal of your own.',
                'More labels are unlikely to settle it: add a rule, or approve pairs in review.'
            )
        )
    end as explanation
from chosen
