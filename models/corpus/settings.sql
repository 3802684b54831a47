{{ config(
    materialized="table",
    pre_hook="{{ neardup.copy_relations() }}",
    post_hook="{{ neardup.limit_resources() }}"
) }}

select unnest(neardup_prepare('0.1.0', {{ neardup.literal(neardup.settings_json()) }}))
