with family_band_stats as (
    select * from {{ ref('neardup', 'family_band_stats') }}
),

score_bands as (
    select * from {{ ref('neardup', 'score_bands') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
)

select
    family_band_stats.* exclude (family),
    'cosine' as score_name
from family_band_stats
inner join settings on {{ neardup.scores_passages() }}
where family_band_stats.family is null
union all by name
select score_bands.*
from score_bands
inner join settings on not {{ neardup.scores_passages() }}
where score_bands.score_name = 'learned'
order by band_lower
