-- This project's own `chunks`, which neardup's model of that name never disturbs.
with kept_chunks as (
    select * from {{ ref('neardup', 'kept_chunks') }}
)

select
    chunk_id,
    product,
    text
from kept_chunks
