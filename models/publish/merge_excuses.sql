{{ config(materialized='ephemeral') }}

with verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

judged_differences as (
    select * from {{ ref('neardup', 'judged_differences') }}
),

cause_answers as (
    select * from {{ ref('neardup', 'answers') }}
    where kind = 'cause'
),

-- A document that matched chunk by chunk rests on the excuses of those chunks.
resting_on as (
    select
        pair_id,
        a_chunk,
        b_chunk
    from verdicts
    where decision = 'merge' and rung != 'exact' and (level = 'chunk' or basis in ('whole', 'excerpt'))
    union all
    select
        wholes.pair_id,
        parts.a_chunk,
        parts.b_chunk
    from verdicts as wholes
    inner join verdicts as parts on wholes.pair_id = parts.document_pair_id
    where wholes.decision = 'merge' and wholes.basis = 'chunks' and parts.level = 'chunk' and parts.decision = 'merge'
),

harmless_answers as (
    select
        cause,
        arg_min(
            labeller || ' answered yes' || coalesce(strftime(answered_at, ' on %Y-%m-%d'), '') || ' to: ' || cause,
            sequence
        ) as answer
    from cause_answers
    where verdict = 'harmless'
    group by cause
),

excused as (
    select
        resting_on.pair_id,
        judged_differences.excuse,
        count(*) as difference_count,
        arg_min(judged_differences.exact_cause, (judged_differences.a_chunk, judged_differences.difference_number))
        || coalesce(' (' || array_to_string(
            list_sort(list_distinct(
                list(coalesce(by_words.answer, by_kind.answer)) filter (judged_differences.excuse = 'harmless_cause')
            )), '; '
        ) || ')', '') as example
    from resting_on
    inner join judged_differences using (a_chunk, b_chunk)
    left join harmless_answers as by_words on judged_differences.exact_cause = by_words.cause
    left join harmless_answers as by_kind on judged_differences.general_cause = by_kind.cause
    where judged_differences.excuse is not null
    group by all
)

select
    pair_id,
    list(struct_pack(excuse, difference_count, example) order by excuse) as excuses
from excused
group by pair_id
