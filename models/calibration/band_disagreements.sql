{{ config(materialized='neardup_view') }}

with labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

label_scores as (
    select * from {{ ref('neardup', 'label_scores') }}
),

score_bands as (
    select * from {{ ref('neardup', 'score_bands') }}
)

select
    bands.band_lower,
    bands.band_upper,
    count(*) as labelled_twice,
    count(*) filter (least(labelled_pairs.duplicate_votes, labelled_pairs.distinct_votes) > 0) as disagreements,
    count(*) filter (labelled_pairs.consensus = 'disputed') as unsettled,
    labelled_pairs.is_whole
from labelled_pairs
inner join label_scores using (pair_key)
left join score_bands as bands
    on
        bands.scale = if(labelled_pairs.is_whole, 'document learned', 'chunk cosine')
        and {{ neardup.in_band('label_scores.score') }}
where labelled_pairs.duplicate_votes + labelled_pairs.distinct_votes > 1
group by labelled_pairs.is_whole, bands.band_lower, bands.band_upper
order by labelled_pairs.is_whole, bands.band_lower
