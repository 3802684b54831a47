{{ config(materialized='ephemeral') }}

with neighbour_lists as (
    select * from {{ ref('neardup', 'neighbour_lists') }}
),

search_floor as (
    select * from {{ ref('neardup', 'search_floor') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

listed as (
    select
        text_hash,
        unnest(neighbours) as neighbour
    from neighbour_lists
),

found as (
    select
        least(listed.text_hash, other.text_hash) as a_hash,
        greatest(listed.text_hash, other.text_hash) as b_hash,
        min(listed.neighbour.score) as cosine
    from listed
    inner join neighbour_lists as other on listed.neighbour.vector_key = other.vector_key
    where listed.text_hash != other.text_hash
    group by all
),

from_each_side as (
    select
        *,
        unnest([a_hash, b_hash]) as own_hash
    from found
),

placed as (
    select
        *,
        row_number() over (partition by own_hash order by cosine desc, a_hash asc, b_hash asc) as place
    from from_each_side
)

-- Lists were made at different times, so the cut to k happens here. A series of runs then agrees with a fresh one.
select distinct
    placed.a_hash,
    placed.b_hash,
    placed.cosine
from placed
cross join search_floor
cross join settings
where placed.place <= if(placed.cosine >= search_floor.crowd_score, settings.max_neighbours, settings.neighbours)
