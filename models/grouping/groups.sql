with assignments as (
    select * from {{ ref('neardup', 'chunk_offers') }}
    where refusal is null
),

grouped as (
    {{ neardup.named_groups('chunk', 'assignments') }}
)

select
    group_id,
    item_id as chunk_id,
    is_canonical
from grouped
order by group_id asc, is_canonical desc, chunk_id asc
