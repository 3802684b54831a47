with score_bands as (
    select * from {{ ref('neardup', 'score_bands') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
)

select
    score_bands.* exclude (scale, level, score_name, family),
    score_bands.score_name
from score_bands
inner join settings
    on score_bands.scale = if({{ neardup.scores_passages() }}, 'chunk cosine', 'document learned')
order by score_bands.band_lower
