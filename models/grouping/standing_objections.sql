{{ config(materialized='ephemeral') }}

with objections as (
    select * from {{ ref('neardup', 'objections') }}
),

pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

edit_kinds as (
    select * from {{ ref('neardup', 'edit_kinds') }}
),

overrides as (
    select * from {{ ref('neardup', 'overrides') }}
)

select
    objections.* exclude (holds_for_excerpts),
    pair_evidence.level,
    pair_evidence.document_pair_id
from objections
inner join pair_evidence using (pair_id)
left join edit_kinds
    on
        objections.is_sampled_by_kind
        and pair_evidence.edit_kind = edit_kinds.edit_kind
        and edit_kinds.is_released
        -- Labels say nothing of an edit far larger than any that they saw.
        and pair_evidence.changed_words <= edit_kinds.max_changed_words
left join overrides
    on
        {{ neardup.is_overridden('pair_evidence') }}
        and case overrides.verdict
            when 'confirmed' then objections.action = 'review' and pair_evidence.rung = 'lexical'
            -- An approval is of two texts. It answers doubts about them, not about where they stand.
            when 'always' then objections.action = 'review' or not objections.is_about_place
        end
where edit_kinds.edit_kind is null and overrides.pair_key is null
