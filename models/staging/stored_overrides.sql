with answers as (
    select * exclude (definition) from {{ source('neardup', 'overrides') }}
    where {{ neardup.answers_this_definition() }}
)

select * replace (coalesce(level, 'chunk') as level)
from answers
qualify sequence = max(sequence) over (partition by pair_key, lower(labeller)) and verdict != 'withdrawn'
