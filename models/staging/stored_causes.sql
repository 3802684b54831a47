with answers as (
    select * exclude (definition) from {{ source('neardup', 'causes') }}
    where {{ neardup.answers_this_definition() }}
)

select * from answers
qualify sequence = max(sequence) over (partition by cause, lower(labeller)) and verdict != 'withdrawn'
