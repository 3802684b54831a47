-- The first $1 causes.
select 'cause' as level, cause, pairs, examples
from held_causes
order by place
limit $1
