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

answers as (
    select * from {{ ref('neardup', 'answers') }}
    where kind in ('override', 'cause', 'label')
),

-- While an answer can be withdrawn, a former keeper remembers its place and its group, for when it returns.
remembered_keepers as (
    select
        level,
        item_id,
        stored_keepers.kept_since,
        coalesce(stored_keepers.group_before, if(stored_keepers.canonical_id is null, stored_keepers.group_id, null))
            as group_id
    from stored_keepers
    inner join item_fates using (level, item_id)
    where
        stored_keepers.kept_since is not null and exists (select 1 from answers)
        and item_fates.fate != 'kept' and {{ neardup.is_as_stored('item_fates.text_hash', 'stored_keepers.text_hash') }}
),

standing as (
    select
        level,
        item_id,
        {{ neardup.hash_digits('item_fates.text_hash', 12) }} as text_hash,
        item_fates.kept_since,
        remembered_keepers.kept_since as kept_before,
        remembered_keepers.group_id as group_before,
        item_fates.group_id,
        item_fates.canonical_id
    from item_fates
    left join remembered_keepers using (level, item_id)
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
