{{ config(materialized='ephemeral') }}

with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

first_objections as (
    select * from {{ ref('neardup', 'first_objections') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

second_objections as (
    {{ neardup.objections_of(neardup.rules_of_step('second')) }}
)

select pair_evidence.*
from pair_evidence
anti join first_objections using (pair_id)
anti join second_objections using (pair_id)
cross join settings
where
    pair_evidence.words_differ
    and not pair_evidence.is_same_wording
    and settings.support != 'none'
    and not settings.quick
    and list_contains(settings.active_rules, 'unsupported_sentence')
