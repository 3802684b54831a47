{{ config(materialized='ephemeral') }}

with thresholds as (
    select * from {{ ref('neardup', 'thresholds') }}
),

label_sample as (
    select * from {{ ref('neardup', 'label_sample') }}
),

own as (
    select * from thresholds
    where family is null and (level = 'chunk' or score_name = 'learned')
),

-- Labellers cannot tell which pairs bear on a threshold, so what it takes is the whole sample.
next_sample as (
    select
        own.level,
        count(label_sample.pair_key) as pairs,
        count(*) filter (
            label_sample.level = own.level and (own.level = 'document' or label_sample.sets_threshold)
        ) as bearing,
        own.level = 'document'
        or count(*) filter (label_sample.band_lower >= own.next_threshold) >= max(own.more_labels) as could_settle
    from own
    left join label_sample on true
    group by own.level
)

select
    own.* exclude (explanation),
    -- Any label of documents teaches the score, even where no cutoff is near passing.
    if(
        own.origin = 'none' and if(own.level = 'chunk', own.more_labels is not null, next_sample.bearing > 0),
        next_sample.pairs, null
    ) as labels_needed,
    concat_ws(
        ' ',
        own.explanation,
        if(own.level = 'document' and own.origin = 'labels', format('It passes {:,} pairs.', own.merged_pairs), null),
        if(own.level = 'document' and own.are_labels_sound, 'Likely pairs that you labelled duplicate merge.', null),
        if(own.labelled > 0 and own.more_merges > 0, format(
            'About {:,} more labels on pairs that score {} or more could merge {:,} more pairs.',
            own.more_labels, own.next_threshold, own.more_merges
        ), null),
        if(labels_needed is null, null, format(
            'The next sample has {:,} pairs, of which {:,} bear on the threshold. {}',
            next_sample.pairs, next_sample.bearing,
            if(
                next_sample.could_settle, 'Labelling all of it could give one, if the closest pairs are duplicates.',
                'That is too few: it takes this sample and at least one more.'
            )
        ))
    ) as explanation
from own
inner join next_sample using (level)
