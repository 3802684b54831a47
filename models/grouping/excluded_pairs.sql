with standing_objections as (
    select * from {{ ref('neardup', 'standing_objections') }}
)

select
    a_chunk,
    b_chunk,
    rule,
    action,
    reason
from standing_objections
where level = 'chunk'
