with verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
)

select
    a_chunk,
    b_chunk,
    decision,
    reason,
    decided_by,
    rung,
    score,
    threshold
from verdicts
where level = 'chunk'
