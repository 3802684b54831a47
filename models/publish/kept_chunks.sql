-- depends_on: {{ ref('neardup', 'gate') }}
{% set text_column = neardup.text_column() %}

with chunks as (
    select * from {{ ref('neardup', 'chunks') }}
),

chunk_inputs as (
    select * from {{ ref('neardup', 'chunk_inputs') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
)

select
    chunks.chunk_id,
    chunks.doc_id,
    chunks.ordinal,
    chunks.token_count,
    {{ neardup.input_columns('chunk_inputs', taken=[
        'chunk_id', 'doc_id', 'ordinal', 'token_count', 'text', text_column | lower
    ]) }}
    {% if text_column | lower != 'text' -%}
        chunks.text as {{ neardup.identifier(text_column) }},
    {% endif -%}
    chunks.text
from chunks
inner join chunk_inputs on chunks.chunk_id = chunk_inputs.chunk_id
anti join
    item_fates
    on chunks.chunk_id = item_fates.item_id and item_fates.level = 'chunk' and item_fates.fate != 'kept'
