-- depends_on: {{ ref('neardup', 'staged_input') }}

with answers as (
    select * from {{ source('neardup', 'overrides') }}
)

select * replace (coalesce(level, 'chunk') as level)
from answers
qualify sequence = max(sequence) over (partition by pair_key, lower(labeller)) and verdict != 'withdrawn'
