with pair_strata as (
    select * from {{ ref('neardup', 'pair_strata') }}
),

label_scores as (
    select * from {{ ref('neardup', 'label_scores') }}
),

verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

-- By score alone: a pair that was labelled distinct is kept apart, but it still counts against the threshold.
covered as (
    select pair_strata.*
    from pair_strata
    inner join verdicts on pair_strata.a_chunk = verdicts.a_chunk and pair_strata.b_chunk = verdicts.b_chunk
    where pair_strata.stratum_kind = 'band' and pair_strata.score >= verdicts.threshold
),

populations as (
    select
        band_lower,
        count(*) filter (is_candidate) as population
    from covered
    group by band_lower
),

labels as (
    select label_scores.*
    from label_scores
    semi join covered on label_scores.pair_key = covered.pair_key
    where label_scores.is_counted
),

rates as (
    {{ neardup.weighted_rates('labels', 'band_lower') }}
)

select
    cast(coalesce(sum(populations.population), 0) as bigint) as pairs,
    cast(coalesce(sum(rates.labelled), 0) as bigint) as labelled,
    round(
        sum(populations.population * (1 - rates.duplicate_rate))
        / nullif(sum(populations.population) filter (rates.labelled > 0), 0), 12
    ) as false_merge_rate
from populations
left join rates on populations.band_lower = rates.band_lower
