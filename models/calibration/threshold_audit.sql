{{ config(materialized='ephemeral') }}

with scaled_pairs as (
    select * from {{ ref('neardup', 'scaled_pairs') }}
),

bands as (
    select * from {{ ref('neardup', 'bands') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

-- By score alone: a pair that was labelled distinct is kept apart, but it still counts against the threshold.
covered as (
    select
        scaled_pairs.*,
        bands.band_lower
    from scaled_pairs
    inner join settings on scaled_pairs.score >= settings.threshold
    inner join bands on {{ neardup.in_band('scaled_pairs.score') }}
    where scaled_pairs.scale = 'chunk cosine'
),

populations as (
    select
        band_lower,
        count(*) filter (is_candidate) as population
    from covered
    group by band_lower
),

labels as (
    select * from covered
    where is_duplicate is not null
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
left join rates using (band_lower)
