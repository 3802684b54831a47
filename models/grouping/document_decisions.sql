{{ config(materialized='neardup_view') }}

with verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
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
from verdicts
where level = 'document'
