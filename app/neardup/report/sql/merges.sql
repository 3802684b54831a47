-- The least certain merges of one level. Scores of different kinds are not comparable, so the kind comes first.
with graded as not materialized (
    {graded}
),

listed as materialized (
    select *, row_number() over (order by certainty, score, canonical_id, dropped_id) as place
    from (
        select
            dropped_id,
            canonical_id,
            certainty,
            score,
            count(*) over (partition by canonical_id) as group_size,
            count(*) over () as total
        from graded
        where level = '{level}'
        qualify row_number() over (partition by canonical_id order by certainty, score, dropped_id) <= {members}
        order by certainty, score, canonical_id, dropped_id
        limit {items}
    )
)

select
    listed.total,
    listed.group_size,
    graded.canonical_id as other_id,
    canonical_title as other_title,
    dropped_id as id,
    title,
    kind,
    graded.score,
    reason,
    keeper_reason,
    excuses,
    signals,
    decided_in,
    first_run_id,
    excerpt,
    dropped_text is not null and dropped_text != canonical_text as has_differences,
    if(place <= {diffed} and length(canonical_text) <= {characters}, canonical_text, null) as a_text,
    if(place <= {diffed} and length(dropped_text) <= {characters}, dropped_text, null) as b_text
from listed
inner join graded using (dropped_id)
where level = '{level}'
order by place
