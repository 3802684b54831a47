-- depends_on: {{ ref('neardup', 'staged_input') }}

with answers as (
    select * from {{ source('neardup', 'causes') }}
)

select * from answers
qualify sequence = max(sequence) over (partition by cause, lower(labeller)) and verdict != 'withdrawn'
