-- depends_on: {{ ref('neardup', 'gate') }}

with stored_runs as (
    select * from {{ ref('neardup', 'stored_runs') }}
),

current_run as (
    select * from {{ ref('neardup', 'current_run') }}
)

select * from stored_runs
union all by name
select * from current_run
order by run_id
