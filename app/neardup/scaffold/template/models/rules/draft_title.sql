-- A rule returns the pairs that it objects to. For an input column, join `documents` on a_doc_id and b_doc_id.
with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
)

select
    a_chunk,
    b_chunk,
    'review' as action,
    'only one of the two is titled as a draft' as reason
from pair_evidence
where coalesce(a_title ilike '%draft%', false) != coalesce(b_title ilike '%draft%', false)
