with scaled_pairs as (
    select * from {{ ref('neardup', 'scaled_pairs') }}
),

bands as (
    select * from {{ ref('neardup', 'bands') }}
),

search_recall as (
    select * from {{ ref('neardup', 'search_recall') }}
),

scales as (
    select
        scale,
        level,
        score_name,
        family
    from scaled_pairs
    where family is null or is_duplicate is not null
    union
    values ('chunk cosine', 'chunk', 'cosine', null), ('document learned', 'document', 'learned', null)
),

all_edges as (
    select
        *,
        unnest(case
            when score_name = 'learned' then {{ neardup.score_edges() }}
            else (select list(bands.band_lower) from bands) || if(level = 'document', [0], [])
        end) as band_lower
    from scales
),

-- A refit moves documents between bands. One that is left with too few labels to judge joins the band below.
firm_edges as (
    select
        all_edges.scale,
        all_edges.band_lower
    from scaled_pairs
    asof inner join all_edges on scaled_pairs.scale = all_edges.scale and scaled_pairs.score >= all_edges.band_lower
    group by all
    having count(scaled_pairs.is_duplicate) >= least(3, count(*))
),

edges as (
    select
        *,
        coalesce(lead(band_lower) over (partition by scale order by band_lower), 1) as band_upper
    from all_edges
    where level = 'chunk' or band_lower = 0 or (scale, band_lower) in (from firm_edges)
),

banded as (
    select
        scaled_pairs.*,
        edges.band_lower,
        bool_and(scaled_pairs.is_duplicate is not null) over (partition by edges.scale, edges.band_lower) as is_census
    from scaled_pairs
    asof inner join edges on scaled_pairs.scale = edges.scale and coalesce(scaled_pairs.score, 0) >= edges.band_lower
),

populations as (
    select
        scale,
        band_lower,
        count(*) filter (is_candidate) as pairs
    from banded
    group by scale, band_lower
),

-- A band that is labelled whole is no sample, and needs no weights.
labels as (
    select * replace (if(is_census, 1, weight) as weight, if(is_census, 'census', design) as design)
    from banded
    where is_duplicate is not null and score is not null
),

rates as (
    {{ neardup.weighted_rates('labels', 'scale, band_lower') }}
)

select
    edges.*,
    coalesce(populations.pairs, 0) as population,
    {{ neardup.rate_columns('rates') }},
    if(population = 0, 0, population * rates.duplicate_rate) as implied_true_pairs,
    -- A sample that found nothing shows that recall is low, not that there is nothing to find.
    if(search_recall.recall = 0, 1 / (search_recall.sampled_pairs + 1), search_recall.recall) as search_recall
from edges
left join populations using (scale, band_lower)
left join rates using (scale, band_lower)
left join search_recall on if(edges.level = 'chunk', edges.band_lower, null) = search_recall.band_lower
