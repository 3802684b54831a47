{{ config(materialized='ephemeral') }}

with verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
)

select
    pair_id,
    document_pair_id,
    level,
    a_id,
    b_id,
    a_hash,
    b_hash,
    rung,
    score,
    if(level = 'chunk', jaccard, null) as jaccard,
    if(rung = 'semantic', threshold, null) as threshold,
    is_approved,
    reason,
    keeper_id,
    chosen_id,
    answer_id
from verdicts
where level != 'label' and decision = 'merge'
