with family_band_stats as (
    select * from {{ ref('neardup', 'family_band_stats') }}
),

labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

-- A family stands alone once it has enough labels, some of them in each band where it has pairs.
calibrated_bands as (
    select family_band_stats.*
    from family_band_stats
    cross join settings
    window families as (partition by family_band_stats.family)
    qualify
        family_band_stats.family is null
        or (
            settings.threshold is null
            and sum(family_band_stats.labelled) over families >= settings.family_min_labels
            and bool_and(family_band_stats.population = 0 or family_band_stats.labelled > 0) over families
        )
),

judged as (
    {{ neardup.judged_cutoffs('calibrated_bands') }}
),

chosen as (
    select
        family,
        sum(labelled) as labelled,
        max(merged_pairs) as pairs,
        arg_min(judged, cutoff) filter (can_merge) as merging,
        -- Where the labels rule out every cutoff, only the highest band that has pairs is worth a look.
        coalesce(min(cutoff) filter (can_review), max(cutoff) filter (false_merge_rate is not null)) as review_cutoff,
        arg_min(judged, (labels_short, cutoff)) filter (is_within_tolerance) as promising,
        arg_min(judged, (labels_short, -cutoff)) filter (false_merge_rate is null and merged_pairs > 0) as unknown,
        min(false_merge_rate) as best_rate,
        coalesce(
            arg_min(judged, (labels_short, cutoff)) filter (is_within_tolerance and labels_short <= unlabelled_pairs),
            promising,
            arg_min(judged, (labels_short, cutoff)) filter (false_merge_rate is null and merged_pairs > 0)
        ) as hopeful
    from judged
    group by family
)

select
    chosen.family,
    coalesce(settings.threshold, chosen.merging.cutoff) as merge_threshold,
    if(chosen.review_cutoff is null, null, least(chosen.review_cutoff, merge_threshold)) as review_threshold,
    case
        when settings.threshold is not null then 'pinned'
        when merge_threshold is not null then 'labels'
        else 'none'
    end as origin,
    cast(chosen.labelled as bigint) as labelled,
    if(origin = 'labels', chosen.merging.false_merge_rate, null) as false_merge_rate,
    if(origin = 'labels', chosen.merging.false_merge_bound, null) as false_merge_bound,
    if(origin = 'labels', chosen.merging.false_miss_rate, null) as false_miss_rate,
    if(origin = 'labels', chosen.merging.overall_false_miss_rate, null) as overall_false_miss_rate,
    -- No more are asked for than there are pairs left to label.
    cast(if(
        origin = 'none' and chosen.hopeful.labels_short <= chosen.hopeful.unlabelled_pairs,
        chosen.hopeful.labels_short, null
    ) as bigint) as labels_needed,
    if(labels_needed is null, null, chosen.hopeful.cutoff) as labels_needed_from,
    case
        when origin = 'pinned' then format('The threshold {} is pinned for {}.', merge_threshold, settings.model_name)
        when origin = 'labels'
            then format(
                'The threshold {} comes from {} of your {} labelled pairs: {:.1f}% false merges, and at most {:.1f}% '
                || 'at 95% confidence.',
                merge_threshold, chosen.labelled, (select count(*) from labelled_pairs),
                100 * chosen.merging.false_merge_rate, 100 * chosen.merging.false_merge_bound
            )
        when settings.quick then 'A quick run looks for no rewrites, so it has no threshold.'
        when chosen.pairs = 0 then 'There is no threshold, and no pair for one to decide.'
        when chosen.promising is not null
            then format(
                'No rewrite merges: at {} the false-merge rate could still be {:.1f}%, over the ceiling of {:.0f}%.',
                chosen.promising.cutoff, 100 * chosen.promising.false_merge_bound, 100 * settings.merge_ceiling
            ) || if(labels_needed is not null, '', format(
                ' Labels cannot settle it, since only {} pairs are left. To merge the pairs that '
                || 'are labelled duplicate, set merge_labelled.', chosen.promising.unlabelled_pairs
            ))
        when chosen.unknown is not null and chosen.best_rate is null
            then format(
                'No rewrite merges, because {}.{}',
                case
                    when chosen.labelled > 0 then 'the highest band has no labels'
                    when exists (select 1 from labelled_pairs) then 'no label bears on the threshold yet'
                    else 'there are no labels yet'
                end,
                if(
                    labels_needed is not null, '',
                    ' There are too few pairs to measure a threshold on: approve them in review.'
                )
            )
        else format(
            'No rewrite merges: every labelled cutoff has too many false merges ({:.1f}% at best, against a tolerance '
            || 'of {:.1f}%) or a band under {:.0f}% duplicates. More labels are unlikely to settle it: add a rule, or '
            || 'approve pairs in review.',
            100 * chosen.best_rate, 100 * settings.merge_tolerance, 100 * settings.min_band_rate
        )
    end as explanation
from chosen
cross join settings
