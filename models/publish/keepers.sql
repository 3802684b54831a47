-- depends_on: {{ ref('neardup', 'gate') }}

with item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

current_run as (
    select * from {{ ref('neardup', 'current_run') }}
),

stored_keepers as (
    select * from {{ ref('neardup', 'stored_keepers') }}
),

last_keepers as (
    select * from {{ source('neardup', 'keepers') }}
),

standing as (
    select
        level,
        item_id,
        left(text_hash, 12) as text_hash,
        kept_since,
        group_id,
        canonical_id
    from item_fates
),

turnover as (
    select
        count(*) as documents,
        count(*) - count(standing.item_id) as gone
    from last_keepers
    left join standing using (level, item_id, text_hash)
    where last_keepers.level = 'document'
),

set_aside as (
    select earlier.*
    from {{ source('neardup', 'set_aside') }} as earlier
    anti join stored_keepers on earlier.run_id = stored_keepers.set_aside_from
    union all by name
    select
        current_run.run_id - 1 as run_id,
        last_keepers.*
    from last_keepers
    cross join current_run
    inner join turnover on turnover.gone >= greatest(2, turnover.documents / 3)
),

remembered as (
    select run_id from set_aside
    group by run_id
    qualify row_number() over (order by run_id desc) <= 2 or row_number() over (order by count(*) desc, run_id desc) = 1
)

select
    current_run.run_id,
    standing.*
from standing
cross join current_run
union all by name
select set_aside.* from set_aside
semi join remembered on set_aside.run_id = remembered.run_id
