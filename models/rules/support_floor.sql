{{ config(materialized='ephemeral') }}

with labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

bands as (
    select * from {{ ref('neardup', 'bands') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

rewrites as (
    select * from {{ ref('neardup', 'unopposed_rewrites') }}
),

-- No threshold, of the corpus or of a family, can lie in a band whose labels mostly say no.
promising as (
    select bands.band_lower
    from rewrites
    inner join labelled_pairs on rewrites.pair_key = labelled_pairs.pair_key
    inner join bands on {{ neardup.in_band('rewrites.score') }}
    cross join range(3) as cuts (cut)
    where rewrites.level = 'label' and labelled_pairs.consensus != 'unsure'
    group by bands.band_lower, cuts.cut, case cuts.cut when 1 then rewrites.a_family when 2 then rewrites.b_family end
    having count(*) filter (labelled_pairs.consensus = 'duplicate') >= count(*) / 4
)

select
    coalesce(settings.threshold, (select min(promising.band_lower) from promising)) as passage_floor,
    settings.threshold is null and exists (
        select 1 from labelled_pairs
        where labelled_pairs.is_whole and labelled_pairs.consensus = 'duplicate'
    ) as may_score_wholes
from settings
