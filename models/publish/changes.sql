-- depends_on: {{ ref('neardup', 'gate') }}

with item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

last_keepers as (
    select * from {{ source('neardup', 'keepers') }}
),

undelivered as (
    select * from {{ source('neardup', 'undelivered') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

kept_before as (
    select * from last_keepers
    where kept_since is not null
),

-- A run that was killed after it published may not have been applied, so its changes are listed again.
compared as (
    select
        level,
        item_id,
        case
            when coalesce(item_fates.fate, 'gone') != 'kept'
                then if(kept_before.item_id is null and undelivered.item_id is null, null, 'remove')
            when undelivered.change = 'remove' then 'update'
            when undelivered.change = 'add' or kept_before.item_id is null then 'add'
            when
                undelivered.change = 'update'
                or not {{ neardup.is_as_stored('item_fates.text_hash', 'kept_before.text_hash') }}
                then 'update'
        end as change,
        item_fates.doc_id,
        item_fates.canonical_id
    from item_fates
    full outer join kept_before using (level, item_id)
    full outer join undelivered using (level, item_id)
)

select compared.*
from compared
anti join ranked_documents on compared.doc_id = ranked_documents.doc_id and ranked_documents.is_reference
where compared.change is not null
order by compared.level desc, compared.item_id asc
