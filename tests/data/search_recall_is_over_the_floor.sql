with calibration_card as (
    select * from {{ ref('neardup', 'calibration_card') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
)

select
    calibration_card.merge_threshold,
    calibration_card.search_recall,
    settings.min_search_recall
from calibration_card
inner join settings on calibration_card.search_recall < settings.min_search_recall
-- The recall comes from a weighted sample, in which one or two misses can weigh a lot.
where calibration_card.merge_threshold is not null and calibration_card.search_misses >= 5
