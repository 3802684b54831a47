-- The documents that are held with the item $2 of level $1 as wholes.
select if(a_id = $2, b_id, a_id) as other, score, reason
from held_pairs
where $1 = 'document' and level = 'document' and $2 in (a_id, b_id)
order by place
