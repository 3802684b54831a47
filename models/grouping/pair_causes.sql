{{ config(materialized='ephemeral') }}

{% set most_causes = 20 %}

with waiting_pairs as (
    select * from {{ ref('neardup', 'waiting_pairs') }}
),

judged_differences as (
    select * from {{ ref('neardup', 'judged_differences') }}
),

-- A kind of difference is a name for it only where an answer about the kind could excuse it.
named as (
    select distinct
        waiting.pair_id,
        case
            when not {{ neardup.is_plain_difference() }} then [judged_differences.exact_cause]
            when judged_differences.general_cause in (judged_differences.cause, {{ neardup.capitals_cause() }})
                then [judged_differences.general_cause]
            else [judged_differences.cause, judged_differences.general_cause]
        end as names
    from waiting_pairs as waiting
    inner join judged_differences using (a_chunk, b_chunk)
    where
        (waiting.rung = 'lexical' or judged_differences.kind = 'column')
        and judged_differences.excuse is null and judged_differences.kind != 'rewritten'
),

listed as (
    select
        pair_id,
        list(names order by names) as by_words,
        list(distinct names[-1:] order by names[-1:]) as by_kind
    from named
    group by pair_id
)

-- Nobody settles a pair by answering dozens of causes. It is named by their kinds, or else asked about on its own.
select
    pair_id,
    if(len(by_words) <= {{ most_causes }}, by_words, by_kind) as causes
from listed
where len(by_kind) <= {{ most_causes }}
