-- What came of each answer about a cause. Copies of a text count once, as they do in its question.
with answers as (
    select cause, bool_or(verdict = 'matters') as matters from stored_causes group by cause
),

named as (
    select a_chunk, b_chunk, excuse, unnest([exact_cause, general_cause]) as cause
    from judged_differences
    where (excuse is null or excuse = 'harmless_cause') and exists (from answers)
),

met as (
    select distinct
        cause,
        level,
        list_sort(if(level = 'chunk', [a_chunk, b_chunk], [a_doc_id, b_doc_id])) as ids
    from named
    inner join answers using (cause)
    inner join verdicts using (a_chunk, b_chunk)
    where level != 'label' and matters = (excuse is null)
),

drops as (
    select level, list_sort([item_id, canonical_id]) as ids, text_hash
    from item_fates
    where fate = 'dropped' and not starts_with(reason, 'approved') and exists (from answers)
),

held as (
    select level, list_sort([a_id, b_id]) as ids, place from held_pairs where is_asked and exists (from answers)
)

select
    cause,
    count(met.ids) > 0 as is_met,
    count(distinct drops.text_hash) filter (level = 'document') as document,
    count(distinct drops.text_hash) filter (level = 'chunk') as passage,
    count(held.place) as still_held
from answers
left join met using (cause)
left join drops using (level, ids)
left join held using (level, ids)
group by cause
