{{ config(
    materialized="table",
    pre_hook="{{ neardup.copy_relations() }}",
    post_hook="{{ neardup.limit_resources() }}"
) }}

-- Called inside unnest, the function would run once for each field of its result.
with prepared as (
    select neardup_prepare('0.1.0', {{ neardup.literal(neardup.settings_json()) }}) as fields
)

select unnest(fields) from prepared
