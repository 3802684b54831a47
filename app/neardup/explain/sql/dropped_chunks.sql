-- The chunks that the kept document $2 lost.
select dropped_id as id, canonical_id, explanation
from merge_explanations
where $1 = 'document' and level = 'chunk' and doc_id = $2
order by dropped_id
