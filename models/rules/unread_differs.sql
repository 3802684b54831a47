{{ config(materialized='ephemeral') }}

with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
)

select
    a_chunk,
    b_chunk,
    'review' as action,
    'they differ in a part that could not be read, such as a picture' as reason
from pair_evidence
where len(a_unread) > 0 and len(b_unread) > 0 and a_unread != b_unread
