with expectation_results as (
    select * from {{ ref('neardup', 'expectation_results') }}
)

select
    name,
    message,
    observed
from expectation_results
where not success and severity = 'error'
