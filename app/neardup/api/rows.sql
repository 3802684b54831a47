-- One row for each row of the data, in order. A kept row has no reason.
-- Staging leaves out a row with the id and text of another: $repeats are their positions, and $originals the others'.
with repeats as (
    select unnest($repeats::bigint[]) as place, unnest($originals::bigint[]) as original
),

places as (
    select place, row_number() over (order by place) - 1 as staged_row
    from range((select count(*) from input_rows) + (select count(*) from repeats)) as every_row (place)
    anti join repeats using (place)
),

staged as (
    select
        places.*,
        input_rows._nd_doc_id as doc_id,
        input_rows._nd_has_id as has_id
    from input_rows
    inner join places on input_rows._nd_row = places.staged_row
),

first_rows as (
    select doc_id, min(place) as place from staged group by doc_id
),

merges as (
    select explanations.dropped_id, explanations.canonical_id, explanations.reason, first_rows.place
    from merge_explanations as explanations
    inner join first_rows on explanations.canonical_id = first_rows.doc_id
    where explanations.level = 'document'
),

every_row as (
    select place, place as original from places
    union all
    select * from repeats
),

fates as (
    select
        every_row.place,
        staged.staged_row,
        staged.doc_id,
        staged.has_id,
        every_row.place != every_row.original as is_repeat,
        coalesce(merges.place, if(is_repeat, every_row.original, null)) as keeper_place,
        coalesce(merges.canonical_id, if(is_repeat, staged.doc_id, null)) as keeper_id,
        coalesce(merges.reason, if(is_repeat, 'It has the id and the text of another row.', null)) as reason
    from every_row
    inner join staged on every_row.original = staged.place
    left join merges on staged.doc_id = merges.dropped_id
)

select
    place as row,
    staged_row,
    doc_id,
    has_id,
    keeper_place >= $input_rows as keeper_is_reference,
    keeper_place - if(keeper_is_reference, $input_rows, 0) as keeper_row,
    keeper_id,
    reason
from fates
where place < $input_rows
order by place
