with text_vectors as (
    select * from {{ ref('neardup', 'text_vectors') }}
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

wanted as not materialized (
    select
        text_vectors.text_hash,
        text_vectors.vector_key,
        text_vectors.vector,
        search_index.fingerprint,
        settings.config,
        -- A text that is added later must also find those whose own list it would have entered, so ask for twice k.
        struct_pack(
            index := 'model',
            k := 2 * settings.neighbours,
            floor := search_floor.floor,
            close := search_floor.crowd_score,
            max_k := settings.max_neighbours + 1
        ) as search,
        hash(text_vectors.vector_key, search, settings.model_key) as reuse_key
    from text_vectors
    cross join search_index
    cross join search_floor
    cross join settings
    where {{ neardup.scores_passages() }}
),

{{ neardup.cached_neighbours() }}
