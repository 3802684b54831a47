-- The queries are embedded once the run is counted and published, so they add to neither its count nor its risk.
-- depends_on: {{ ref('neardup', 'current_run') }}
-- depends_on: {{ ref('neardup', 'exports') }}

with retrieval_queries as (
    select * from {{ ref('neardup', 'retrieval_queries') }}
),

screen_fit as (
    select * from {{ ref('neardup', 'screen_fit') }}
),

screen_index as (
    select * from {{ ref('neardup', 'screen_index') }}
),

screen_vectors as (
    select * from {{ ref('neardup', 'screen_vectors') }}
),

search_index as (
    select * from {{ ref('neardup', 'search_index') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

-- Behind a screen the model's index holds only some texts, while the screen's holds them all.
asked as materialized (
    select
        retrieval_queries.query,
        if(screen_fit.is_on, 'screen', 'model') as searched_with,
        struct_pack(
            index := if(screen_fit.is_on, screen_index.index_name, search_index.index_name),
            -- Deep enough to hold ten keepers if every group is as large as it may be.
            k := cast(least(10 * cast(settings.max_group_size as bigint), 1000) as integer),
            floor := -1.0,
            close := 2.0,
            max_k := 0
        ) as search,
        count(*) over () as query_count,
        screen_fit.fingerprint as screen_fingerprint,
        if(screen_fit.is_on, screen_index.fingerprint, search_index.fingerprint) as index_fingerprint,
        settings.config,
        cast(json_merge_patch(settings.config, json_object('time_budget', 1e9)) as varchar) as unhurried_config
    from retrieval_queries
    cross join screen_fit
    cross join screen_index
    cross join search_index
    cross join settings
    where not settings.has_vectors and screen_index.vector_count + search_index.vector_count > 0
),

-- The screen's last axis says how short a text is. Left in, it would lead every query to the shortest texts.
found as materialized (
    select
        query,
        searched_with,
        neardup_neighbours(
            list_append(array_pop_back(neardup_screen(query, screen_fingerprint, config)), 0),
            search, index_fingerprint, config
        ) as neighbours
    from asked
    where searched_with = 'screen'
    union all
    select
        query,
        searched_with,
        neardup_neighbours(neardup_embed(query, query_count, unhurried_config), search, index_fingerprint, config)
            as neighbours
    from asked
    where searched_with = 'model'
),

listed as (
    select
        query,
        searched_with,
        unnest(neighbours) as neighbour
    from found
),

-- The share of each listed text's screen vector that lies on the other axes.
screen_norms as (
    select
        vector_key,
        sqrt(1 - pow(vector[-1], 2)) as norm
    from screen_vectors
    where vector_key in (select listed.neighbour.vector_key from listed)
),

close_texts as (
    select
        listed.query,
        listed.searched_with,
        listed.neighbour.vector_key,
        round(listed.neighbour.score / coalesce(nullif(screen_norms.norm, 0), 1), 5) as score
    from listed
    left join screen_norms on listed.neighbour.vector_key = screen_norms.vector_key
),

-- No list can show more than ten copies of a text, however many there are.
copies as (
    select
        item_id as chunk_id,
        text_hash,
        fate = 'kept' as is_kept
    from item_fates
    where level = 'chunk' and text_hash in (select close_texts.vector_key from close_texts)
    qualify row_number() over (partition by text_hash, fate = 'kept' order by item_id) <= 10
),

hits as (
    select
        close_texts.query,
        close_texts.searched_with,
        copies.chunk_id,
        close_texts.score,
        unnest(if(copies.is_kept, ['before', 'after'], ['before'])) as corpus
    from close_texts
    inner join copies on close_texts.vector_key = copies.text_hash
)

select
    query,
    corpus,
    row_number() over (partition by query, corpus order by score desc, chunk_id asc) as place,
    chunk_id,
    score,
    searched_with
from hits
qualify place <= 10
order by query asc, corpus desc, place asc
