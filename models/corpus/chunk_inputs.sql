{{ config(materialized='neardup_view') }}

with chunks as not materialized (
    select * from {{ ref('neardup', 'chunk_places') }}
),

parts as (
    select * from {{ ref('neardup', 'parts') }}
),

several as (
    select * from parts
    where part_count > 1
),

input_rows as (
    select {{ neardup.columns_but(['chunk_id']) }} from {{ ref('neardup', 'input_rows') }}
),

located as (
    select
        chunks.chunk_id,
        parts.input_row
    from chunks
    inner join parts on chunks.doc_id = parts.doc_id and parts.part_count = 1
    union all
    select
        chunks.chunk_id,
        several.input_row
    from chunks
    asof inner join several on chunks.doc_id = several.doc_id and chunks.first_character >= several.first_character
)

select
    {{ neardup.own_columns('input_rows') }},
    located.chunk_id
from located
inner join input_rows on located.input_row = input_rows._nd_row
