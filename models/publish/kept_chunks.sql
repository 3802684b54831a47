-- depends_on: {{ ref('neardup', 'gate') }}

with chunks as (
    select * from {{ ref('neardup', 'chunks') }}
),

chunk_inputs as (
    select {{ neardup.columns_but(['doc_id', 'ordinal', 'token_count', 'text']) }}
    from {{ ref('neardup', 'chunk_inputs') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

kept as (
    select
        chunks.chunk_id,
        chunks.doc_id,
        chunks.ordinal,
        chunks.token_count,
        chunk_inputs.* exclude (chunk_id),
        chunks.text
    from chunks
    inner join chunk_inputs on chunks.chunk_id = chunk_inputs.chunk_id
    anti join
        item_fates
        on chunks.chunk_id = item_fates.item_id and item_fates.level = 'chunk' and item_fates.fate != 'kept'
)

-- The input's text column holds the chunk's text too. Only its name is wanted, since its value is a whole document.
select
    columns(lambda name: name not in ({{ neardup.text_column() }}, 'text')),
    if(true, text, cast(columns(lambda name: name in ({{ neardup.text_column() }}, 'text')) as varchar))
from kept
