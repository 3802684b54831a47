{{ config(materialized='ephemeral') }}

with components as (
    select * from {{ ref('neardup', 'components') }}
)

select
    size,
    count(*) as component_count,
    count(*) filter (is_chain) as chain_count
from components
group by size
order by size
