-- depends_on: {{ ref('neardup', 'gate') }}

with input_rows as (
    select * from {{ ref('neardup', 'input_rows') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
)

select
    input_rows._nd_doc_id as doc_id,
    {{ neardup.input_columns('input_rows', taken=['doc_id']) }}
from input_rows
anti join item_fates
    on input_rows._nd_doc_id = item_fates.item_id and item_fates.level = 'document' and item_fates.fate != 'kept'
