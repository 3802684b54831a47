with staged_input as (
    select * from {{ ref('neardup', 'staged_input') }}
),

-- Called inside unnest, the function would run once for each field of its result.
prepared as (
    select neardup_prepare(to_json(staged_input)) as fields from staged_input
)

select unnest(fields) from prepared
