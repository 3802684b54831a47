with component_members as (
    select * from {{ ref('neardup', 'component_members') }}
),

component_pairs as (
    -- To describe a large component, a sample of its texts will do.
    {{ neardup.component_pairs(40) }}
),

text_links as (
    select * from {{ ref('neardup', 'text_links') }}
),

text_copies as (
    select * from {{ ref('neardup', 'text_copies') }}
),

scored as (
    select
        component_pairs.component_id,
        min(component_pairs.score) as min_similarity,
        round(avg(component_pairs.score), 5) as mean_similarity,
        min(text_links.score) as weakest_link,
        count(text_links.score) / count(*) as accepted_share
    from component_pairs
    left join text_links
        on
            component_pairs.a_hash = text_links.a_hash
            and component_pairs.b_hash = text_links.b_hash
            and text_links.level = 'chunk'
    group by component_pairs.component_id
),

sized as (
    select
        component_members.component_id,
        component_members.size,
        min(text_copies.chunk_id) as example_chunk
    from component_members
    inner join text_copies on component_members.text_hash = text_copies.text_hash
    group by component_members.component_id, component_members.size
)

select
    sized.*,
    scored.* exclude (component_id),
    -- In a chain, the ends are less alike than any two texts that link them.
    scored.accepted_share < 1 and scored.min_similarity < coalesce(scored.weakest_link, 1) as is_chain
from sized
left join scored on sized.component_id = scored.component_id
order by sized.size desc, sized.component_id asc
