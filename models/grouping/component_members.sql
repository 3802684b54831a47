{{ config(materialized='ephemeral') }}

with text_links as (
    select * from {{ ref('neardup', 'text_links') }}
),

found as (
    select unnest(neardup_components(list(struct_pack(a := a_hash, b := b_hash))), recursive := true)
    from text_links
    where level = 'chunk'
)

select
    'c' || {{ neardup.hash_digits('first_hash', 12) }} as component_id,
    text_hash,
    count(*) over (partition by first_hash) as size
from found
