{{ config(materialized='ephemeral') }}

with sampling_frame as (
    select * from {{ ref('neardup', 'sampling_frame') }}
),

thresholds as (
    select * from {{ ref('neardup', 'thresholds') }}
),

waiting as (
    select * from sampling_frame
    where level = 'document' and not is_answered
),

-- Labels certify from the top down: first the cutoff that is nearest to passing, or else the likelier half of the
-- pairs that the score calls duplicates. Once there is a threshold, they go on under it.
aim as (
    select
        coalesce(next_threshold, if(
            merge_threshold is null,
            (select quantile_disc(waiting.band_lower, 0.5) from waiting where waiting.score >= review_threshold),
            review_threshold
        )) as cutoff,
        -- The first labels mostly teach. Later ones mostly certify, since each refit moves other pairs to the top.
        if(labelled < 100, 0.6, 0.3) as teaching_share
    from thresholds
    where score_name = 'learned'
),

cells as (
    select
        waiting.cell,
        waiting.stratum_kind,
        aim.teaching_share,
        count(*) as population,
        sum(cast(pow(waiting.score * (1 - waiting.score), 2) as decimal(18, 12))) as doubt,
        count(*) filter (waiting.score >= aim.cutoff) as uncertified
    from waiting
    cross join aim
    group by all
)

select
    cell,
    -- Each round is a sample of its own, of the pairs that no one has answered.
    (select concat_ws(' ', count(*), bit_xor(hash(waiting.pair_key, waiting.score))) from waiting) as design,
    population,
    0 as labelled,
    0 as quota,
    if(
        stratum_kind = 'unscored', 1,
        teaching_share * (doubt + 1e-9) / sum(doubt + 1e-9) over ()
        + (1 - teaching_share) * uncertified / greatest(1, sum(uncertified) over ())
    ) as worth
from cells
