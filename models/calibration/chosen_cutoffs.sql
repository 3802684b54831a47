{{ config(materialized='ephemeral') }}

with score_bands as (
    select * from {{ ref('neardup', 'score_bands') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

-- A family stands alone once it has enough labels, some of them in each band where it has pairs.
calibrated_bands as (
    select score_bands.*
    from score_bands
    cross join settings
    window scales as (partition by score_bands.scale)
    qualify
        score_bands.family is null
        or (
            settings.threshold is null
            and sum(score_bands.labelled) over scales >= settings.family_min_labels
            and bool_and(score_bands.population = 0 or score_bands.labelled > 0) over scales
        )
),

judged as (
    {{ neardup.judged_cutoffs('calibrated_bands') }}
),

cutoffs as (
    select
        judged.*,
        -- A cutoff of 0 would merge whatever was found. The learned score is a probability, so it must itself say that
        -- a band has enough duplicates: a few labels can agree by luck.
        if(scale = 'document learned', cutoff >= settings.min_band_rate, cutoff > 0) as is_allowed,
        is_allowed and can_merge as is_certified,
        is_allowed and coalesce(cutoff < min(cutoff) filter (is_certified) over (partition by scale), true) as is_open
    from judged
    cross join settings
)

select
    scale,
    cast(sum(labelled) as bigint) as labelled,
    max(merged_pairs) as pairs,
    arg_min(cutoffs, cutoff) filter (is_certified) as merging,
    min(cutoffs.cutoff) filter (is_certified) as cutoff,
    -- Where the labels rule out every cutoff, only the highest band that has pairs is worth a look.
    coalesce(min(cutoff) filter (can_review), max(cutoff) filter (false_merge_rate is not null)) as review_cutoff,
    min(false_merge_rate) filter (cutoff > 0) as best_rate,
    -- By the pooled rate, so that one answer in a thin top band does not undo every merge that a label confirmed.
    coalesce(bool_or(cutoff > 0 and 1 - false_merge_rate >= settings.min_band_rate and effective_labels >= 10), false)
        as are_labels_sound,
    arg_min(cutoffs, (labels_short, cutoff)) filter (is_open and is_within_tolerance) as promising,
    -- The cutoff that further labels are likeliest to certify.
    coalesce(
        arg_min(cutoffs, (labels_short, cutoff))
        filter (is_open and is_within_tolerance and labels_short <= unlabelled_pairs),
        promising,
        arg_min(cutoffs, (labels_short, cutoff)) filter (is_open and false_merge_rate is null and merged_pairs > 0)
    ) as hopeful,
    struct_extract(hopeful, 'labels_short') as labels_short
from cutoffs
cross join settings
group by scale
