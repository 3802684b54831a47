with held_pairs as (
    select * from {{ ref('neardup', 'held_pairs') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
)

select
    least(held_pairs.a_id, held_pairs.b_id) as a_chunk,
    greatest(held_pairs.a_id, held_pairs.b_id) as b_chunk,
    held_pairs.reason,
    held_pairs.place,
    if(held_pairs.a_id < held_pairs.b_id, held_pairs.a_doc_id, held_pairs.b_doc_id) as a_doc_id,
    if(held_pairs.a_id < held_pairs.b_id, held_pairs.b_doc_id, held_pairs.a_doc_id) as b_doc_id,
    held_pairs.rung,
    held_pairs.score,
    greatest(count(*) over () - settings.review_limit, 0) as pairs_left_out
from held_pairs
cross join settings
where held_pairs.level = 'chunk'
qualify held_pairs.place <= settings.review_limit
order by held_pairs.place
