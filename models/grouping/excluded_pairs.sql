with settled_verdicts as (
    select * from {{ ref('neardup', 'settled_verdicts') }}
),

listed as (
    select
        a_id as a_chunk,
        b_id as b_chunk,
        unnest(objections, recursive := true)
    from settled_verdicts
    where level = 'chunk'
)

select
    a_chunk,
    b_chunk,
    rule,
    action,
    reason
from listed
