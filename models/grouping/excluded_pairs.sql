with verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

listed as (
    select
        a_chunk,
        b_chunk,
        unnest(objections, recursive := true)
    from verdicts
    where level = 'chunk'
)

select
    a_chunk,
    b_chunk,
    rule,
    action,
    reason
from listed
