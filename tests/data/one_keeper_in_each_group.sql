with groups as (
    select * from {{ ref('neardup', 'groups') }}
),

document_groups as (
    select * from {{ ref('neardup', 'document_groups') }}
),

members as (
    select * from groups
    union all
    select * from document_groups
)

select
    group_id,
    count(*) filter (is_canonical) as keeper_count
from members
group by group_id
having keeper_count != 1
