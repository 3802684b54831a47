-- The documents $1 and their passages, whether or not a question is about them.
select level, doc_id, title, passages.text, sha256(passages.text) as hash, is_reference
from passages
inner join (select doc_id, title, is_reference from documents) using (doc_id)
where level != 'label' and doc_id in (select unnest($1))
