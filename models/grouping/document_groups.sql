with assignments as (
    select * from {{ ref('neardup', 'document_offers') }}
    where refusal is null
),

grouped as (
    {{ neardup.named_groups('document', 'assignments') }}
)

select
    group_id,
    item_id as doc_id,
    is_canonical
from grouped
order by group_id asc, is_canonical desc, doc_id asc
