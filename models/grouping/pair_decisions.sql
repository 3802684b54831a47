with settled_verdicts as (
    select * from {{ ref('neardup', 'settled_verdicts') }}
)

select
    a_id as a_chunk,
    b_id as b_chunk,
    decision,
    reason,
    decided_by,
    rung,
    score,
    threshold
from settled_verdicts
where level = 'chunk'
