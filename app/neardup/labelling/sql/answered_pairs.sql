-- What came of each answer about two documents or two passages. The texts are null once they have changed.
with own as (
    select * exclude (a_text, b_text) from answers where kind = 'override'
),

given as (
    select distinct on (pair_key) own.*, overrides.verdict as decided, overrides.reason as decided_why
    from own
    left join overrides using (pair_key)
    order by pair_key, sequence
),

documents_now as (
    select given.pair_key, a_side.doc_id as a_id, b_side.doc_id as b_id, a_side.text as a_text, b_side.text as b_text
    from given
    inner join documents as a_side on given.a_doc_id = a_side.doc_id and given.a_hash = a_side.text_hash
    inner join documents as b_side on given.b_doc_id = b_side.doc_id and given.b_hash = b_side.text_hash
),

met as (
    select 'document' as level, pair_key, a_id, b_id, decision, reason
    from documents_now
    left join document_decisions on least(a_id, b_id) = a_doc_id and greatest(a_id, b_id) = b_doc_id
    union all
    select
        level, pair_key, if(level = 'chunk', a_chunk, a_doc_id), if(level = 'chunk', b_chunk, b_doc_id), decision, reason
    from verdicts
    where level != 'label' and pair_key in (select pair_key from given)
),

fared as (
    select
        met.*,
        if(a_fate.fate = 'kept', b_fate, a_fate) as gone,
        coalesce(a_fate.group_id = b_fate.group_id, false) as are_together,
        a_fate.fate = 'kept' and b_fate.fate = 'kept' as are_kept,
        refusals.reason as refusal
    from met
    inner join item_fates as a_fate on met.level = a_fate.level and a_id = a_fate.item_id
    inner join item_fates as b_fate on met.level = b_fate.level and b_id = b_fate.item_id
    left join refusals
        on
            met.level = refusals.level
            and least(a_id, b_id) = least(keeper_id, member_id)
            and greatest(a_id, b_id) = greatest(keeper_id, member_id)
    qualify row_number() over (partition by pair_key order by are_together desc, are_kept, a_id, b_id) = 1
)

select
    given.level,
    given.pair_key,
    a_doc_id,
    b_doc_id,
    a_hash,
    b_hash,
    a_text,
    b_text,
    case
        when fared.pair_key is null
            then 'No effect: the corpus no longer has these two as they were answered, or the search does not pair them.'
        when decided = 'never' and pair_key not in (select pair_key from own where verdict = 'never')
            then format('No effect: a label outweighs an approval ({}). Change the label to merge them.', decided_why)
        when decided = 'never' then 'They are kept apart.'
        when not are_together and not are_kept and refusal is not null
            then format('No effect on these two: {}.', refusal)
        when gone.fate = 'dropped' then format('{} is dropped for {}.', gone.item_id, gone.canonical_id)
        when gone.fate != 'kept' then format('{} is dropped with its document.', gone.item_id)
        else format(
            'No effect, and both are kept: {}.',
            coalesce(if(decision = 'merge', refusal, reason), 'the search no longer pairs them')
        )
    end as outcome
from given
left join documents_now using (pair_key)
left join fared using (pair_key)
