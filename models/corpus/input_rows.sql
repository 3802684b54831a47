{{ config(materialized='view') }}

-- depends_on: {{ ref('neardup', 'settings') }}

select * from read_parquet({{ neardup.workspace_file('cache/input/rows.parquet') }}, hive_partitioning = false)
