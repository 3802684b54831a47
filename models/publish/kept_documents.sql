-- depends_on: {{ ref('neardup', 'gate') }}

with input_rows as (
    select
        _nd_doc_id as doc_id,
        {{ neardup.columns_but(['doc_id']) }}
    from {{ ref('neardup', 'input_rows') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
)

select {{ neardup.own_columns('input_rows') }}
from input_rows
anti join item_fates
    on input_rows._nd_doc_id = item_fates.item_id and item_fates.level = 'document' and item_fates.fate != 'kept'
