{{ config(materialized='ephemeral') }}

with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
)

select
    a_chunk,
    b_chunk,
    'exclude' as action,
    'both chunks are in the document ' || a_doc_id as reason
from pair_evidence
where a_doc_id = b_doc_id
