{{ config(materialized='ephemeral') }}

with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
)

select
    a_chunk,
    b_chunk,
    -- A shared section belongs to each of its pages, and is not worth a question.
    if(level = 'document', 'review', 'exclude') as action,
    'one text stands under two titles: ' || {{ neardup.quoted('a_title') }}
    || ' and ' || {{ neardup.quoted('b_title') }} as reason
from pair_evidence
where titles_conflict and is_same_wording
