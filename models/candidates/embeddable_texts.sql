{{ config(materialized='ephemeral') }}

with texts as (
    select * from {{ ref('neardup', 'texts') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
)

select
    texts.text_hash,
    texts.text,
    texts.chunk_id,
    texts.only_doc_id
from texts
cross join settings
where not settings.quick and texts.has_words and texts.unreadable_script is null
