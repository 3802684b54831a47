with answers as (
    select * exclude (definition) from {{ source('neardup', 'labels') }}
    where {{ neardup.answers_this_definition() }}
),

typed as (
    select * replace (coalesce(round, 1) as round, coalesce(is_adjudication, false) as is_adjudication)
    from answers
)

select * from typed
qualify
    sequence = max(sequence) over (partition by pair_key, lower(labeller), round, is_adjudication)
    and verdict != 'withdrawn'
