{{ config(materialized='view') }}

with document_texts as (
    select * from {{ ref('neardup', 'document_texts') }}
),

words as (
    select unnest(list_distinct(regexp_extract_all(lower(text), '\p{L}{4,}'))) as word
    from document_texts
)

select
    word,
    count(*) as document_count
from words
group by word
