{{ config(materialized='neardup_view') }}

with settled_verdicts as (
    select * from {{ ref('neardup', 'settled_verdicts') }}
)

select
    a_id as a_doc_id,
    b_id as b_doc_id,
    decision,
    basis,
    rung,
    score,
    threshold,
    is_approved,
    reason,
    keeper_id
from settled_verdicts
where level = 'document'
