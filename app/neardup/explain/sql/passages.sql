-- The verdicts on the chunks of the documents $1 and $2, those that keep them apart first.
select a_chunk, b_chunk, decision, score, reason
from verdicts
where level = 'chunk' and ((a_doc_id = $1 and b_doc_id = $2) or (a_doc_id = $2 and b_doc_id = $1))
order by decision = 'merge', score desc, a_chunk, b_chunk
