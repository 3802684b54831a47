with recall_sample as (
    select * from {{ ref('neardup', 'recall_sample') }}
),

text_scores as (
    select * from {{ ref('neardup', 'text_scores') }}
),

text_copies as (
    select * from {{ ref('neardup', 'text_copies') }}
),

bands as (
    select * from {{ ref('neardup', 'bands') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

-- Pairs that the lexical rung has, or that lie within one document, are not the search's to find.
wanted as (
    select
        recall_sample.score,
        recall_sample.weight,
        text_scores.a_hash is not null as is_found
    from recall_sample
    inner join text_copies as a_side on recall_sample.text_hash = a_side.text_hash
    inner join text_copies as b_side on recall_sample.other_hash = b_side.text_hash
    left join text_scores
        on
            least(recall_sample.text_hash, recall_sample.other_hash) = text_scores.a_hash
            and greatest(recall_sample.text_hash, recall_sample.other_hash) = text_scores.b_hash
    cross join settings
    where
        coalesce(text_scores.scores.jaccard, 0) < settings.min_jaccard
        and not coalesce(a_side.only_doc_id = b_side.only_doc_id, false)
)

select
    bands.band_lower,
    bands.band_upper,
    count(wanted.score) as sampled_pairs,
    count(*) filter (not wanted.is_found) as missed_pairs,
    round(coalesce(sum(wanted.weight), 0) / 2, 6) as estimated_pairs,
    round(sum(if(wanted.is_found, wanted.weight, 0)) / sum(wanted.weight), 6) as recall
from bands
left join wanted on {{ neardup.in_band('wanted.score') }}
group by bands.band_lower, bands.band_upper
