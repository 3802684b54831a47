-- What was dropped in favour of the item $2 of level $1, weakest first.
select dropped_id as id, rung, score, explanation
from merge_explanations
where level = $1 and canonical_id = $2
order by score, dropped_id
