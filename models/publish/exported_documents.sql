{{ config(materialized='neardup_view') }}

-- depends_on: {{ ref('neardup', 'kept_documents') }}

with input_rows as (
    select * from {{ ref('neardup', 'input_rows') }}
),

dropped as (
    select * from {{ ref('neardup', 'dropped') }}
)

select
    {{ neardup.own_columns('input_rows') }},
    input_rows._nd_doc_id
from input_rows
anti join dropped on input_rows._nd_doc_id = dropped.dropped_id and dropped.level = 'document'
where not input_rows._nd_is_reference
order by input_rows._nd_row
