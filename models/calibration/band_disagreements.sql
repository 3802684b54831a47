with labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

label_scores as (
    select * from {{ ref('neardup', 'label_scores') }}
),

whole_labels as (
    select * from {{ ref('neardup', 'whole_labels') }}
),

document_scores as (
    select * from {{ ref('neardup', 'document_scores') }}
),

passage_bands as (
    select * from {{ ref('neardup', 'bands') }}
),

score_bands as (
    select * from {{ ref('neardup', 'score_bands') }}
),

bands as (
    select
        false as is_whole,
        band_lower,
        band_upper
    from passage_bands
    union all
    select
        true as is_whole,
        band_lower,
        band_upper
    from score_bands
    where score_name = 'learned'
),

scored as (
    select
        labelled_pairs.*,
        coalesce(label_scores.score, document_scores.score) as score
    from labelled_pairs
    left join label_scores on labelled_pairs.pair_key = label_scores.pair_key
    left join whole_labels on labelled_pairs.pair_key = whole_labels.pair_key
    left join document_scores
        on whole_labels.a_doc_id = document_scores.a_doc_id and whole_labels.b_doc_id = document_scores.b_doc_id
    where labelled_pairs.duplicate_votes + labelled_pairs.distinct_votes > 1
)

select
    bands.band_lower,
    bands.band_upper,
    count(*) as labelled_twice,
    count(*) filter (least(scored.duplicate_votes, scored.distinct_votes) > 0) as disagreements,
    count(*) filter (scored.consensus = 'disputed') as unsettled,
    scored.is_whole
from scored
left join bands on scored.is_whole = bands.is_whole and {{ neardup.in_band('scored.score') }}
group by scored.is_whole, bands.band_lower, bands.band_upper
order by scored.is_whole, bands.band_lower
