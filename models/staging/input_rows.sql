{{ config(materialized='neardup_view') }}

-- depends_on: {{ ref('neardup', 'settings') }}
-- Bad bands should stop a run before any work.
-- depends_on: {{ ref('neardup', 'bands') }}

select * from {{ source('neardup', 'input') }}
