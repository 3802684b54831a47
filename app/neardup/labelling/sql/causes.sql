-- The first $1 causes.
select 'cause' as level, cause, examples, holdings
from held_causes
order by place
limit $1
