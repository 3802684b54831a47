-- depends_on: {{ ref('neardup', 'gate') }}

with stored_log as (
    select * from {{ ref('neardup', 'stored_log') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

last_keepers as (
    select * from {{ source('neardup', 'keepers') }}
),

verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

refusals as (
    select * from {{ ref('neardup', 'refusals') }}
),

answers as (
    select * from {{ ref('neardup', 'answers') }}
),

current_run as (
    select * from {{ ref('neardup', 'current_run') }}
),

-- A dropped document's entry speaks for its chunks.
items as (
    select * from item_fates
    where fate != 'dropped with document'
),

last_entries as (
    select * from stored_log
    qualify run_id = max(run_id) over (partition by level, dropped_id)
),

-- An item that left the input and came back is merged anew.
standing_entries as (
    select last_entries.*
    from last_entries
    semi join last_keepers
        on last_entries.level = last_keepers.level and last_entries.dropped_id = last_keepers.item_id
    where last_entries.event != 'restored'
),

compared as (
    select
        items.*,
        standing_entries as earlier,
        case
            when coalesce(items.canonical_id, '') = coalesce(standing_entries.canonical_id, '') then null
            when standing_entries.canonical_id is null then 'merged'
            when items.canonical_id is null then 'restored'
            else 'keeper_changed'
        end as event
    from items
    left join standing_entries on items.level = standing_entries.level and items.item_id = standing_entries.dropped_id
),

refused as (
    select
        level,
        unnest([a_id, b_id]) as item_id,
        unnest([b_id, a_id]) as other_id,
        reason,
        answer_id
    from verdicts
    where decision != 'merge'
),

-- A restored item may have met another copy of its former keeper's text, in place of that keeper.
held as (
    select
        compared.level,
        compared.item_id,
        arg_min(refused.reason, (other.item_id != former.item_id, other.item_id)) as reason,
        max(refused.answer_id) as answer_id
    from compared
    inner join refused on compared.level = refused.level and compared.item_id = refused.item_id
    inner join item_fates as other on refused.level = other.level and refused.other_id = other.item_id
    inner join item_fates as former on compared.level = former.level and compared.earlier.canonical_id = former.item_id
    where compared.event != 'merged' and other.text_hash = former.text_hash
    group by compared.level, compared.item_id
),

-- What an answer did is undone when the answer no longer stands.
withdrawn as (
    select
        level,
        dropped_id as item_id,
        answer_id
    from last_entries
    where answer_id not in (select answers.sequence from answers)
),

new_entries as (
    select
        current_run.run_id,
        compared.event,
        compared.level,
        compared.item_id as dropped_id,
        coalesce(compared.canonical_id, compared.earlier.canonical_id) as canonical_id,
        compared.earlier.canonical_id as previous_canonical_id,
        coalesce(compared.rung, compared.earlier.rung) as rung,
        coalesce(compared.score, compared.earlier.score) as score,
        if(compared.event = 'restored', compared.earlier.jaccard, compared.jaccard) as jaccard,
        if(compared.event = 'restored', compared.earlier.threshold, compared.threshold) as threshold,
        current_run.model,
        concat_ws(
            '; ',
            case
                when compared.event != 'merged' and former.item_id is null then 'its keeper left the input'
                when
                    compared.event != 'merged'
                    and not {{ neardup.is_as_stored('former.text_hash', 'former_then.text_hash') }}
                    then 'its keeper was edited'
                when keeper.is_reference then 'the keeper is a reference document'
                when keeper.priority > coalesce(former_document.priority, own.priority)
                    then 'the keeper has a higher priority'
                when compared.event = 'restored' and former.canonical_id = compared.item_id
                    then 'it now outranks its former keeper'
                when compared.event != 'merged' then 'it is no longer grouped with its former keeper'
            end,
            coalesce(compared.reason, held.reason, refusals.reason)
        ) as reason,
        coalesce(
            if(compared.event = 'merged', compared.answer_id, null),
            withdrawn.answer_id, former.answer_id, held.answer_id, former_fate.answer_id, compared.answer_id
        ) as answer_id
    from compared
    cross join current_run
    inner join ranked_documents as own on compared.doc_id = own.doc_id
    left join ranked_documents as keeper on compared.canonical_doc_id = keeper.doc_id
    left join item_fates as former on compared.level = former.level and compared.earlier.canonical_id = former.item_id
    left join ranked_documents as former_document on former.doc_id = former_document.doc_id
    left join last_keepers as former_then on former.level = former_then.level and former.item_id = former_then.item_id
    left join held on compared.level = held.level and compared.item_id = held.item_id
    left join withdrawn on compared.level = withdrawn.level and compared.item_id = withdrawn.item_id
    left join item_fates as former_fate on former.doc_id = former_fate.item_id and former_fate.level = 'document'
    left join refusals
        on
            compared.level = refusals.level
            and compared.item_id = refusals.member_id
            and compared.earlier.canonical_id = refusals.keeper_id
    where compared.event is not null
)

select * from stored_log
union all by name
select * from new_entries
order by run_id asc, level desc, dropped_id asc
