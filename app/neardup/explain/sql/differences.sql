-- Each difference between the items $2 and $3 of level $1, those without an excuse first. Side a is $2.
with asked as (
    select $2 || suffix as a_id, $3 || suffix as b_id
    from (select if($1 = 'document', '#whole', '') as suffix)
)

select
    excuse,
    exact_cause as difference,
    context,
    if(a_chunk = a_id, a_text, b_text) as a_text,
    if(a_chunk = a_id, b_text, a_text) as b_text
from judged_differences
inner join asked on a_chunk = least(a_id, b_id) and b_chunk = greatest(a_id, b_id)
where kind != 'rewritten'
order by excuse is not null, difference_number
