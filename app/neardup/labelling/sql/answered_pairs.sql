-- Each answered pair of documents or passages, and how it stands if its answer drops nothing. The texts are those of
-- two documents, and are null once they have changed.
with own as (
    select * from answers where kind = 'override'
),

given as (
    select distinct on (pair_key)
        pair_key, own.level, own.a_doc_id, own.b_doc_id, own.a_hash, own.b_hash,
        overrides.verdict as decided, overrides.reason as decided_why
    from own
    left join overrides using (pair_key)
    order by pair_key, sequence
),

texts_now as (
    select doc_id, text, sha256(text) as digest
    from documents
    where doc_id in (select unnest([a_doc_id, b_doc_id]) from given)
),

documents_now as (
    select given.pair_key, a_side.doc_id as a_id, b_side.doc_id as b_id, a_side.text as a_text, b_side.text as b_text
    from given
    inner join texts_now as a_side on given.a_doc_id = a_side.doc_id and given.a_hash = a_side.digest
    inner join texts_now as b_side on given.b_doc_id = b_side.doc_id and given.b_hash = b_side.digest
),

met as (
    select documents_now.pair_key, verdicts.level, verdicts.a_id, verdicts.b_id, decision, reason
    from documents_now
    inner join verdicts
        on
            verdicts.level = 'document'
            and least(documents_now.a_id, documents_now.b_id) = verdicts.a_id
            and greatest(documents_now.a_id, documents_now.b_id) = verdicts.b_id
    union all
    select pair_key, level, a_id, b_id, decision, reason
    from verdicts
    where level != 'label' and pair_key in (select pair_key from given)
),

fared as (
    select distinct on (pair_key) pair_key, if(decision = 'merge', refusals.reason, met.reason) as reason
    from met
    left join refusals
        on met.level = refusals.level and a_id = least(keeper_id, member_id) and b_id = greatest(keeper_id, member_id)
    order by pair_key, a_id, b_id
)

select
    given.level,
    given.pair_key,
    given.a_doc_id,
    given.b_doc_id,
    given.a_hash,
    given.b_hash,
    documents_now.a_text,
    documents_now.b_text,
    case
        when fared.pair_key is null
            then 'No effect: the corpus no longer has these two as they were answered, or the search does not pair them.'
        when decided = 'never' and pair_key not in (select pair_key from own where verdict = 'never')
            then format('No effect: a label outweighs an approval ({}). Change the label to merge them.', decided_why)
        when decided = 'never' then 'They are kept apart.'
        else format('It drops nothing: {}.', coalesce(fared.reason, 'one of the two is dropped with its document'))
    end as outcome
from given
left join documents_now using (pair_key)
left join fared using (pair_key)
