with band_edges as (
    select * from {{ ref('neardup', 'band_edges') }}
),

search_floor as (
    select * from {{ ref('neardup', 'search_floor') }}
),

edges as (
    select * from band_edges
    union all
    -- A threshold pinned below every band opens one more.
    select
        search_floor.floor as band_lower,
        arg_min(band_edges.sample_size, band_edges.band_lower) as sample_size
    from search_floor
    inner join band_edges on search_floor.floor < search_floor.lowest_edge
    group by search_floor.floor
)

select
    band_lower,
    coalesce(lead(band_lower) over (order by band_lower), 1) as band_upper,
    sample_size
from edges
