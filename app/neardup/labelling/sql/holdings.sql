-- The held pairs that have an asked cause, counted together where they have the same ones.
with own_causes as (
    select level, a_id, b_id, needs_own_answer, unnest(causes) as names
    from held_pairs
    where is_asked
),

known as (
    select cause from held_causes
    union
    select cause from stored_causes
),

named as (
    select names, list(name order by name) as asked
    from (select distinct names, unnest(names) as name from own_causes)
    where name in (from known)
    group by names
),

pairs as (
    select
        level,
        b_id,
        list(distinct asked order by asked) filter (asked is not null) as causes,
        bool_or(needs_own_answer or asked is null) as needs_more
    from own_causes
    left join named using (names)
    group by level, a_id, b_id
)

select level, causes, needs_more, count(*) as pairs, list(distinct hash(b_id)) as dropped
from pairs
where causes is not null
group by all
