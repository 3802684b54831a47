with pair_strata as (
    select * from {{ ref('neardup', 'pair_strata') }}
),

label_scores as (
    select * from {{ ref('neardup', 'label_scores') }}
),

bands as (
    select * from {{ ref('neardup', 'bands') }}
),

search_recall as (
    select * from {{ ref('neardup', 'search_recall') }}
),

-- A pair counts for the whole corpus, where family is null, and for each family that it touches.
pairs as (
    select
        band_lower,
        unnest(list_append(list_distinct([a_family, b_family]), null)) as family
    from pair_strata
    where stratum_kind = 'band' and is_candidate
),

labels as (
    select
        *,
        unnest(list_append(list_distinct([a_family, b_family]), null)) as family
    from label_scores
    where stratum_kind = 'band' and is_counted
),

families as (
    select family from labels
    union
    select null as family
),

populations as (
    select
        family,
        band_lower,
        count(*) as population
    from pairs
    group by family, band_lower
),

rates as (
    {{ neardup.weighted_rates('labels', 'family, band_lower') }}
)

select
    families.family,
    bands.band_lower,
    bands.band_upper,
    coalesce(populations.population, 0) as population,
    {{ neardup.rate_columns('rates') }},
    if(populations.population is null, 0, populations.population * rates.duplicate_rate) as implied_true_pairs,
    -- A sample that found nothing shows that recall is low, not that there is nothing to find.
    if(search_recall.recall = 0, 1 / (search_recall.sampled_pairs + 1), search_recall.recall) as search_recall
from families
cross join bands
left join populations
    on families.family is not distinct from populations.family and bands.band_lower = populations.band_lower
left join rates on families.family is not distinct from rates.family and bands.band_lower = rates.band_lower
left join search_recall on bands.band_lower = search_recall.band_lower
