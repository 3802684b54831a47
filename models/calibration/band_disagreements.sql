with labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

label_scores as (
    select * from {{ ref('neardup', 'label_scores') }}
),

bands as (
    select * from {{ ref('neardup', 'bands') }}
)

select
    bands.band_lower,
    bands.band_upper,
    count(*) as labelled_twice,
    count(*) filter (least(labelled_pairs.duplicate_votes, labelled_pairs.distinct_votes) > 0) as disagreements,
    count(*) filter (labelled_pairs.consensus = 'disputed') as unsettled
from labelled_pairs
inner join label_scores on labelled_pairs.pair_key = label_scores.pair_key
left join bands on {{ neardup.in_band('label_scores.score') }}
where labelled_pairs.duplicate_votes + labelled_pairs.distinct_votes > 1
group by bands.band_lower, bands.band_upper
order by bands.band_lower
