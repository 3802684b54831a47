with document_scores as (
    select * from {{ ref('neardup', 'document_scores') }}
),

whole_labels as (
    select * from {{ ref('neardup', 'whole_labels') }}
),

band_edges as (
    select * from {{ ref('neardup', 'band_edges') }}
),

pairs as (
    select
        document_scores.pair_key,
        unnest(['learned', 'cosine']) as score_name,
        unnest([document_scores.score, document_scores.cosine]) as value,
        whole_labels.is_duplicate,
        whole_labels.weight,
        whole_labels.design
    from document_scores
    left join whole_labels on document_scores.pair_key = whole_labels.pair_key
    where document_scores.is_sampled and document_scores.is_eligible
),

all_edges as (
    select
        'learned' as score_name,
        cast(unnest({{ neardup.score_edges() }}) as double) as band_lower
    union
    select
        'cosine' as score_name,
        unnest([band_lower, 0]) as band_lower
    from band_edges
),

-- A refit moves pairs between bands. One that is left with too few labels to judge joins the band below.
labelled_edges as (
    select
        all_edges.score_name,
        all_edges.band_lower
    from pairs
    asof inner join all_edges on pairs.score_name = all_edges.score_name and pairs.value >= all_edges.band_lower
    group by all_edges.score_name, all_edges.band_lower
    having count(pairs.is_duplicate) >= least(3, count(*))
    union
    select * from all_edges
    where band_lower = 0
),

bands as (
    select
        *,
        coalesce(lead(band_lower) over (partition by score_name order by band_lower), 1) as band_upper
    from labelled_edges
),

banded as (
    select
        pairs.*,
        bands.band_lower,
        bands.band_upper,
        bool_and(pairs.is_duplicate is not null) over (partition by bands.score_name, bands.band_lower) as is_census
    from pairs
    inner join bands on pairs.score_name = bands.score_name and {{ neardup.in_band('pairs.value') }}
),

labels as (
    -- A band that is labelled whole is no sample, and needs no weights.
    select * replace (if(is_census, 1, weight) as weight, if(is_census, 'census', design) as design)
    from banded
    where is_duplicate is not null
),

rates as (
    {{ neardup.weighted_rates('labels', 'score_name, band_lower') }}
),

populations as (
    select
        score_name,
        band_lower,
        band_upper,
        count(*) as population
    from banded
    group by score_name, band_lower, band_upper
)

select
    populations.score_name,
    populations.band_lower,
    populations.band_upper,
    populations.population,
    {{ neardup.rate_columns('rates') }},
    populations.population * rates.duplicate_rate as implied_true_pairs,
    cast(null as double) as search_recall
from populations
left join rates on populations.score_name = rates.score_name and populations.band_lower = rates.band_lower
