{{ config(materialized='ephemeral') }}

with verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
)

select
    document_pair_id,
    min(score) as score,
    min(reason) filter (decision = 'review' and level = 'chunk') as reason,
    bool_or(level = 'document' and 'cause_matters' in [each.rule for each in objections]) as is_ruled_out
from verdicts
where level != 'label'
group by document_pair_id
having
    bool_or(decision = 'review' and level = 'chunk')
    and not bool_or(true in [each.action = 'exclude' and each.is_about_place for each in objections])
