-- depends_on: {{ ref('neardup', 'staged_input') }}

with answers as (
    select * from {{ source('neardup', 'labels') }}
),

typed as (
    select * replace (coalesce(round, 1) as round, coalesce(is_adjudication, false) as is_adjudication)
    from answers
)

select * from typed
qualify
    sequence = max(sequence) over (partition by pair_key, lower(labeller), round, is_adjudication)
    and verdict != 'withdrawn'
