-- What each signal added to the learned score of the documents $1 and $2, largest first.
select signal, cast(value as double) as value, cast(contribution as double) as contribution
from signal_contributions
where a_doc_id = least($1, $2) and b_doc_id = greatest($1, $2)
order by abs(contribution) desc, signal
