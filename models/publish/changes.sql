-- depends_on: {{ ref('neardup', 'gate') }}

with item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

stored_keepers as (
    select * from {{ ref('neardup', 'stored_keepers') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

kept_before as (
    select * from stored_keepers
    where kept_since is not null
),

compared as (
    select
        coalesce(item_fates.level, kept_before.level) as level,
        coalesce(item_fates.item_id, kept_before.item_id) as item_id,
        case
            when item_fates.fate = 'kept' and kept_before.item_id is null then 'add'
            when item_fates.fate = 'kept' and not starts_with(item_fates.text_hash, kept_before.text_hash) then 'update'
            when coalesce(item_fates.fate, 'gone') != 'kept' and kept_before.item_id is not null then 'remove'
        end as change,
        item_fates.doc_id,
        item_fates.canonical_id
    from item_fates
    full outer join kept_before on item_fates.level = kept_before.level and item_fates.item_id = kept_before.item_id
)

select compared.*
from compared
anti join ranked_documents on compared.doc_id = ranked_documents.doc_id and ranked_documents.is_reference
where compared.change is not null
order by compared.level desc, compared.item_id asc
