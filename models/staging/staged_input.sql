{{ config(
    materialized="table",
    pre_hook="{{ neardup.copy_relations() }}",
    post_hook="{{ neardup.after_staging() }}"
) }}

-- depends_on: {{ source('neardup', 'input') }}

-- Called inside unnest, the function would run once for each field of its result.
with staged as (
    select neardup_stage({{ neardup.request_sql() }}) as fields
)

select unnest(fields) from staged
