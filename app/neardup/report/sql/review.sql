-- The first pairs that review asks about.
with listed as materialized (
    select *, count(*) over () as total, row_number() over (order by level desc, place) as number
    from held_pairs
    where is_asked
    order by number
    limit {items}
),

sides as materialized (
    select level, passage_id, text, text_hash
    from passages
    where passage_id in (select unnest([a_id, b_id]) || if(level = 'document', '#whole', '') from listed)
),

-- `documents` has the input's own columns too, which may have any name.
titles as not materialized (select doc_id, title from documents)

select
    listed.total,
    a_id as other_id,
    a_document.title as other_title,
    b_id as id,
    b_document.title as title,
    listed.reason,
    case
        when listed.level = 'document' then 'document_verdicts'
        when verdicts.decision = 'merge' then 'oversized_texts'
        when verdicts.rule is null then 'thresholds'
        when list_contains(settings.extra_rules, verdicts.rule) then 'objections'
        else verdicts.rule
    end as decided_in,
    left(b_side.text, 200) || if(length(b_side.text) > 200, '…', '') as excerpt,
    a_side.text_hash != b_side.text_hash as has_differences,
    if(number <= {diffed} and length(a_side.text) <= {characters}, a_side.text, null) as a_text,
    if(number <= {diffed} and length(b_side.text) <= {characters}, b_side.text, null) as b_text
from listed
left join (select a_chunk, b_chunk, rule, decision from verdicts) as verdicts
    on least(a_id, b_id) = a_chunk and greatest(a_id, b_id) = b_chunk
inner join sides as a_side on a_id || if(listed.level = 'document', '#whole', '') = a_side.passage_id
inner join sides as b_side on b_id || if(listed.level = 'document', '#whole', '') = b_side.passage_id
inner join titles as a_document on listed.a_doc_id = a_document.doc_id
inner join titles as b_document on listed.b_doc_id = b_document.doc_id
cross join settings
order by number
