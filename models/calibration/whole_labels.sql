{{ config(materialized='ephemeral') }}

with labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

whole_findings as (
    select * from {{ ref('neardup', 'whole_findings') }}
),

pair_signals as (
    select * from {{ ref('neardup', 'pair_signals') }}
)

select
    labelled_pairs.pair_key,
    whole_findings.a_doc_id,
    whole_findings.b_doc_id,
    -- A disagreement counts against merging until a third label settles it.
    labelled_pairs.consensus = 'duplicate' as is_duplicate
from labelled_pairs
inner join whole_findings using (pair_key)
semi join pair_signals
    on whole_findings.a_doc_id = pair_signals.a_doc_id and whole_findings.b_doc_id = pair_signals.b_doc_id
where labelled_pairs.is_whole and labelled_pairs.consensus != 'unsure'
qualify
    row_number() over (
        partition by labelled_pairs.pair_key
        order by whole_findings.is_for_score desc, whole_findings.a_doc_id asc, whole_findings.b_doc_id asc
    ) = 1
