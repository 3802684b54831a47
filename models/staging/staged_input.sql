{{ config(
    materialized="table",
    pre_hook="{{ neardup.copy_relations() }}",
    post_hook="{{ neardup.define_sources() }}"
) }}

-- depends_on: {{ source('neardup', 'input') }}

-- Called inside unnest, the function would run once for each field of its result.
with staged as (
    select neardup_stage({{ neardup.literal(tojson(neardup.request())) }}) as fields
)

select unnest(fields) from staged
