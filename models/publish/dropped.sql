-- depends_on: {{ ref('neardup', 'gate') }}

with item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
)

select
    level,
    item_id as dropped_id,
    doc_id,
    canonical_id,
    canonical_doc_id,
    group_id
from item_fates
where fate != 'kept'
order by level desc, dropped_id asc
