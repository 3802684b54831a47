{{ config(materialized='view') }}

-- depends_on: {{ ref('neardup', 'gate') }}

with item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
)

select
    level,
    item_id,
    left(text_hash, 12) as text_hash,
    kept_since,
    group_id,
    canonical_id
from item_fates
order by level desc, item_id asc
