with current_run as (
    select * from {{ ref('neardup', 'current_run') }}
),

stored_runs as (
    select * from {{ ref('neardup', 'stored_runs') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

last_run as (
    select * from stored_runs
    qualify run_id = max(run_id) over ()
)

select
    last_run.largest_component as last_good_size,
    current_run.largest_component as size
from current_run
cross join last_run
inner join settings on not settings.accept_changes
-- Growth is ordinary up to five times, or a hundred texts.
where current_run.largest_component > greatest(5 * last_run.largest_component, last_run.largest_component + 100)
