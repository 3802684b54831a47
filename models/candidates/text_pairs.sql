{{ config(materialized='ephemeral') }}

with text_scores as (
    select * from {{ ref('neardup', 'text_scores') }}
),

search_floor as (
    select * from {{ ref('neardup', 'search_floor') }}
),

screen_fit as (
    select * from {{ ref('neardup', 'screen_fit') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
)

select
    text_scores.a_hash,
    text_scores.b_hash,
    {{ neardup.rung('false', 'text_scores.scores.jaccard') }} as rung,
    text_scores.scores.jaccard,
    text_scores.scores.cosine,
    coalesce(text_scores.scores.cosine, text_scores.scores.jaccard) as score
from text_scores
cross join search_floor
cross join screen_fit
cross join settings
where text_scores.scores.jaccard >= screen_fit.settled_jaccard or text_scores.scores.cosine >= search_floor.floor
