with text_vectors as (
    select * from {{ ref('neardup', 'text_vectors') }}
),

labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

texts as (
    select * from {{ ref('neardup', 'texts') }}
),

bands as (
    select * from {{ ref('neardup', 'bands') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

sampled_hashes as (
    select text_hash from text_vectors
    order by text_hash
    limit 200
),

sampled as (
    select
        texts.text,
        text_vectors.vector,
        row_number() over (order by sampled_hashes.text_hash) as place
    from sampled_hashes
    inner join text_vectors on sampled_hashes.text_hash = text_vectors.text_hash
    inner join texts on sampled_hashes.text_hash = texts.text_hash
),

paired as materialized (
    select
        a_side.text as a_text,
        b_side.text as b_text,
        {{ neardup.cosine('a_side.vector', 'b_side.vector') }} as score
    from sampled as a_side
    cross join range(1, 4) as steps (step)
    inner join sampled as b_side on a_side.place + steps.step = b_side.place
),

-- Pairs that share wording are left out, or a corpus of copies would look like a model that cannot tell texts apart.
random_pairs as (
    select score from paired
    where neardup_jaccard(a_text, b_text) < 0.05
),

unrelated as (
    select
        avg(score) as random_mean,
        if(count(*) >= 50, quantile_cont(score, 0.9), null) as random_high
    from random_pairs
),

edges as (
    select
        min(bands.band_lower) as lowest_edge,
        min(bands.band_lower) filter (bands.band_lower > coalesce(unrelated.random_high, -1)) as clear_edge
    from bands
    cross join unrelated
)

select
    unrelated.random_mean,
    unrelated.random_high,
    edges.lowest_edge,
    least(edges.clear_edge, greatest(edges.lowest_edge, settings.close_score), settings.threshold) as floor,
    least(settings.close_score, settings.threshold) as close_score,
    -- Labels may put the threshold at any band, so from then on no band's crowds are cut short.
    if(
        exists (
            select 1 from labelled_pairs
            where labelled_pairs.consensus = 'duplicate' and not labelled_pairs.is_whole
        ),
        floor, least(settings.close_score, settings.threshold)
    ) as crowd_score
from unrelated
cross join edges
cross join settings
