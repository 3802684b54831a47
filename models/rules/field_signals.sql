{{ config(materialized='ephemeral') }}

with field_overlaps as (
    select * from {{ ref('neardup', 'field_overlaps') }}
),

measured as (
    select
        a_doc_id,
        b_doc_id,
        field,
        cast(agrees as double) as agrees,
        likeness,
        if(is_in_both, contained, null) as contained,
        if(is_in_both, covered, null) as covered,
        shared_rarity,
        own_rarity,
        cast(own_figures as double) as own_figures,
        gap,
        if(is_in_both, null, contained) as elsewhere
    from field_overlaps
),

listed as (
    select * from measured
    unpivot (value for measure in (columns(* exclude (a_doc_id, b_doc_id, field))))
)

select
    a_doc_id,
    b_doc_id,
    field || '.' || measure as signal,
    value
from listed
