with family_band_stats as (
    select * from {{ ref('neardup', 'family_band_stats') }}
)

select * exclude (family)
from family_band_stats
where family is null
order by band_lower
