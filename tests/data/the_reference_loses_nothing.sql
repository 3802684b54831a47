with item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

documents as (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
)

select
    item_fates.level,
    item_fates.item_id
from item_fates
inner join documents on item_fates.doc_id = documents.doc_id
where documents.is_reference and item_fates.fate != 'kept'
