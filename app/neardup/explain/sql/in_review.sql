-- The review queue's pairs that touch the item $2 of level $1.
select
    if($2 = if($1 = 'document', a_doc_id, a_chunk), a_chunk, b_chunk) as chunk,
    if(chunk = a_chunk, b_chunk, a_chunk) as other,
    score,
    reason
from review_queue
where if($1 = 'document', $2 in (a_doc_id, b_doc_id), $2 in (a_chunk, b_chunk))
order by place
