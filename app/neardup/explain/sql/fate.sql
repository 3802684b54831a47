-- The published fate of the item $2 of level $1.
with kept as (
    select doc_id from kept_documents where $1 = 'document' and doc_id = $2
    union all
    select doc_id from kept_chunks where $1 = 'chunk' and chunk_id = $2
),

dropped as (
    select fate, explanation from merge_explanations where level = $1 and dropped_id = $2
),

kept_for as (
    select count(*) as item_count from merge_explanations where level = $1 and canonical_id = $2
)

select
    coalesce(dropped.fate, if(exists (from kept), 'kept', 'unpublished')) as fate,
    case
        when dropped.fate is not null then dropped.explanation
        when not exists (from kept) then format('The {} {} is new in a build that published nothing.', $1, $2)
        when kept_for.item_count = 0 then format('The {} {} is kept, and is in no group.', $1, $2)
        else format(
            'The {} {} is kept, as the keeper of {} other{}.',
            $1, $2, kept_for.item_count, if(kept_for.item_count = 1, '', 's')
        )
    end as explanation
from kept_for
left join dropped on true
