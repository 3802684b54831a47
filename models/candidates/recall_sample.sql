{{ config(materialized='ephemeral') }}

with embeddable_texts as (
    select * from {{ ref('neardup', 'embeddable_texts') }}
),

text_vectors as (
    select * from {{ ref('neardup', 'text_vectors') }}
),

screen_vectors as (
    select * from {{ ref('neardup', 'screen_vectors') }}
),

screen_index as (
    select * from {{ ref('neardup', 'screen_index') }}
),

search_index as (
    select * from {{ ref('neardup', 'search_index') }}
),

search_floor as (
    select * from {{ ref('neardup', 'search_floor') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

skipped as (
    select screen_vectors.vector_key as text_hash
    from screen_vectors
    anti join text_vectors on screen_vectors.vector_key = text_vectors.text_hash
),

embedded_sample as (
    select
        text_hash,
        count(*) over () / least(count(*) over (), 200) as weight
    from text_vectors
    inner join settings on {{ neardup.scores_passages() }}
    order by text_hash desc
    limit 200
),

skipped_sample as (
    select
        text_hash,
        count(*) over () / least(count(*) over (), 100) as weight
    from skipped
    inner join settings on {{ neardup.scores_passages() }}
    order by text_hash desc
    limit 100
),

-- Sorting gathers the rows into one batch, and each batch costs a pass over every vector.
queries as materialized (
    select
        embedded_sample.*,
        text_vectors.vector
    from embedded_sample
    inner join text_vectors on embedded_sample.text_hash = text_vectors.text_hash
    union all
    -- No embedded text can see a skipped one, so such a pair counts for both of its ends.
    select
        skipped_sample.text_hash,
        2 * skipped_sample.weight as weight,
        neardup_embed(embeddable_texts.text, 0, settings.config) as vector
    from skipped_sample
    inner join embeddable_texts on skipped_sample.text_hash = embeddable_texts.text_hash
    cross join settings
    order by text_hash
),

exact as materialized (
    select
        queries.text_hash,
        queries.weight,
        unnest(neardup_exact_neighbours(
            queries.vector, search_floor.floor, settings.max_neighbours + 1, search_index.fingerprint, settings.config
        )) as neighbour
    from queries
    cross join search_index
    cross join search_floor
    cross join settings
),

-- Two skipped texts are in no index. The likeliest such pairs are those just under the screen's cutoff.
near_misses as materialized (
    select
        skipped_sample.*,
        unnest(neardup_neighbours(
            screen_vectors.vector,
            struct_pack(index := screen_index.index_name, k := 4, floor := 0.0, close := 2.0, max_k := 0),
            screen_index.fingerprint,
            settings.config
        )) as neighbour
    from skipped_sample
    inner join screen_vectors on skipped_sample.text_hash = screen_vectors.vector_key
    cross join screen_index
    cross join settings
),

nearest_skipped as (
    select
        near_misses.text_hash,
        near_misses.weight,
        arg_max(near_misses.neighbour.vector_key, (near_misses.neighbour.score, near_misses.neighbour.vector_key))
            as other_hash
    from near_misses
    semi join skipped on near_misses.neighbour.vector_key = skipped.text_hash
    where near_misses.neighbour.score < (select settings.screen_cutoff from settings)
    group by near_misses.text_hash, near_misses.weight
)

select
    exact.text_hash,
    text_vectors.text_hash as other_hash,
    exact.neighbour.score,
    exact.weight
from exact
inner join text_vectors on exact.neighbour.vector_key = text_vectors.vector_key
where exact.text_hash != text_vectors.text_hash
union all
select
    nearest_skipped.text_hash,
    nearest_skipped.other_hash,
    neardup_similarity(a_side.text, b_side.text, settings.config) as score,
    nearest_skipped.weight
from nearest_skipped
inner join embeddable_texts as a_side on nearest_skipped.text_hash = a_side.text_hash
inner join embeddable_texts as b_side on nearest_skipped.other_hash = b_side.text_hash
cross join settings
