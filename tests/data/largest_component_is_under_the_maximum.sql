with components as (
    select * from {{ ref('neardup', 'components') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
)

select
    components.component_id,
    components.size,
    components.example_chunk,
    settings.max_component
from components
inner join settings on components.size > settings.max_component
