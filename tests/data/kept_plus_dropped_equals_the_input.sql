with input_rows as (
    select columns('^_nd_') from {{ ref('neardup', 'input_rows') }}
),

chunks as (
    select * from {{ ref('neardup', 'chunk_places') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

entries as (
    select distinct
        'document' as level,
        _nd_doc_id as item_id,
        true as is_input
    from input_rows
    union all
    select
        'chunk' as level,
        chunk_id as item_id,
        true as is_input
    from chunks
    union all
    select
        level,
        item_id,
        false as is_input
    from item_fates
    where fate = 'kept' or canonical_doc_id is not null
)

select
    level,
    item_id,
    count(*) filter (is_input) as in_input,
    count(*) filter (not is_input) as kept_or_dropped
from entries
group by level, item_id
having in_input != 1 or kept_or_dropped != 1
