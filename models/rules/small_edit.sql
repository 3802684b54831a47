{{ config(materialized='ephemeral') }}

with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
)

select
    a_chunk,
    b_chunk,
    'review' as action,
    'nearly the same wording, with text ' || edit_kind || case
        when a_words is null then ''
        when a_words = '' and b_words = '' then ': ' || gravest_edit
        when a_words = '' or b_words = '' then ': ' || {{ neardup.quoted('a_words || b_words') }}
        else ': ' || {{ neardup.quoted('a_words') }} || ' against ' || {{ neardup.quoted('b_words') }}
    end as reason
from pair_evidence
where edit_kind is not null
