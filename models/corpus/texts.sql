{{ config(materialized='ephemeral') }}

select
    text_copies.*,
    chunks.text
from {{ ref('neardup', 'text_copies') }} as text_copies
inner join {{ ref('neardup', 'chunks') }} as chunks on text_copies.chunk_id = chunks.chunk_id
