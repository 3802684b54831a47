{{ config(materialized='neardup_view') }}

with chunks as (
    select * from {{ ref('neardup', 'chunks') }}
),

parts as (
    select * from {{ ref('neardup', 'parts') }}
),

input_rows as (
    select {{ neardup.columns_but(['chunk_id']) }} from {{ ref('neardup', 'input_rows') }}
),

located as (
    select
        chunks.chunk_id,
        parts.input_row
    from chunks
    asof inner join parts on chunks.doc_id = parts.doc_id and chunks.first_character >= parts.first_character
)

select
    {{ neardup.own_columns('input_rows') }},
    located.chunk_id
from located
inner join input_rows on located.input_row = input_rows._nd_row
