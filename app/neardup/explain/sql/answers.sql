-- What people answered about the item $2 of level $1, newest first. With $3, only about those two.
with asked as (
    select list_distinct([$2, cast($3 as varchar)]) as ids
),

compared as (
    select verdicts.*, if(level = 'chunk', [a_chunk, b_chunk], [a_doc_id, b_doc_id]) as item_ids
    from verdicts, asked
    where level != 'label' and list_has_all(if($1 = 'document', [a_doc_id, b_doc_id], [a_chunk, b_chunk]), asked.ids)
),

given as (
    select
        pair_key, a_doc_id, b_doc_id, labeller, verdict,
        if(kind = 'label', null, answered_at) as answered_at,
        if(kind = 'label', 'label', 'review') as kind
    from answers
    where kind in ('override', 'label')
),

-- An answer about passages follows their texts, and one about documents names them.
of_pairs as (
    select
        given.kind,
        array_to_string(coalesce(compared.item_ids, [given.a_doc_id, given.b_doc_id]), ' and ') as subject,
        labeller,
        verdict,
        answered_at
    from given
    left join compared using (pair_key)
    cross join asked
    where
        compared.pair_key is not null
        or ($1 = 'document' and list_has_all([given.a_doc_id, given.b_doc_id], asked.ids))
),

differing as (
    select a_chunk, b_chunk, excuse, unnest([exact_cause, general_cause]) as cause
    from judged_differences
    semi join compared using (a_chunk, b_chunk)
),

of_causes as (
    select 'cause', cause, labeller, verdict, answered_at
    from differing
    inner join answers using (cause)
    where case verdict
        when 'harmless' then excuse = 'harmless_cause'
        when 'matters' then
            excuse is null and [a_chunk, b_chunk] in (select [a_chunk, b_chunk] from objections where rule = 'cause_matters')
    end
)

select
    kind,
    subject,
    labeller,
    case
        when verdict in ('always', 'duplicate', 'harmless') then 'yes'
        when verdict in ('never', 'distinct', 'matters') then 'no'
        else 'unsure'
    end as answer,
    answered_at,
    labeller || case
        when kind = 'cause' then ' answered that this ' || if(verdict = 'matters', 'matters', 'is harmless')
        when kind = 'label' then ' labelled these ' || verdict
        else ' answered ' || answer || ' in review'
    end || coalesce(strftime(answered_at, ', on %Y-%m-%d at %H:%M UTC'), '') || ': ' || subject as explanation
from (from of_pairs union from of_causes)
order by answered_at desc, subject, labeller, kind
