{{ config(materialized='ephemeral') }}

with text_links as (
    select * from {{ ref('neardup', 'text_links') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

ends as (
    select
        level,
        unnest([a_hash, b_hash]) as text_hash,
        unnest([b_hash, a_hash]) as other_hash
    from text_links
),

-- A text and all that it matches would be one group. When they are too many, none of them merges.
crowds as (
    select
        ends.*,
        count(*) over (partition by ends.level, ends.text_hash) + 1 as group_size
    from ends
    cross join settings
    qualify group_size > settings.max_group_size
),

members as (
    select
        level,
        unnest([text_hash, other_hash]) as text_hash,
        group_size
    from crowds
)

select
    level,
    text_hash,
    max(group_size) as group_size
from members
group by level, text_hash
