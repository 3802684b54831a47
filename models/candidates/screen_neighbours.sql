with screen_vectors as (
    select * from {{ ref('neardup', 'screen_vectors') }}
),

screen_index as (
    select * from {{ ref('neardup', 'screen_index') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

wanted as (
    select
        screen_vectors.vector_key as text_hash,
        screen_vectors.vector_key,
        screen_vectors.vector,
        screen_index.fingerprint,
        settings.config,
        struct_pack(
            index := screen_index.index_name,
            k := settings.neighbours + 1,
            floor := settings.screen_cutoff,
            close := 2.0,
            max_k := 0
        ) as search,
        hash(screen_vectors.vector_key, search) as reuse_key
    from screen_vectors
    cross join screen_index
    cross join settings
),

{{ neardup.cached_neighbours() }}
