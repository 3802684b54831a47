{{ config(materialized='ephemeral') }}

-- depends_on: {{ ref('neardup', 'staged_input') }}

select * from {{ source('neardup', 'merge_log') }}
