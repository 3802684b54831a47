{{ config(materialized='ephemeral') }}

with whole_pairs as (
    select * from {{ ref('neardup', 'whole_pairs') }}
),

listed as (
    select
        whole_pairs.a_doc_id,
        whole_pairs.b_doc_id,
        whole_pairs.overlap.are_records,
        generate_subscripts(whole_pairs.overlap.fields, 1) as place,
        unnest(whole_pairs.overlap.fields, recursive := true)
    from whole_pairs
)

select
    *,
    relation is not null as is_in_both,
    relation in ('equal', 'abbreviated') as agrees
from listed
