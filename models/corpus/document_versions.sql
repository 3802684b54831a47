{{ config(materialized='ephemeral') }}

{% set version = "'(?i)(^|[^a-z])v(?:er|ersion)?[-_ .]?\\d{1,4}(?:\\.\\d{1,4})*|(^|[^\\d.])\\d{1,4}(?:\\.\\d{1,3})+'" %}

with documents as (
    select
        doc_id,
        text_hash
    from {{ ref('neardup', 'documents') }}
),

numbered as (
    select
        doc_id,
        text_hash,
        regexp_replace(doc_id, {{ version }}, '\1\2#', 'g') as page,
        cast(
            regexp_extract_all(array_to_string(regexp_extract_all(doc_id, {{ version }}), ' '), '\d+') as integer[]
        ) as version
    from documents
    where regexp_matches(doc_id, {{ version }}) and regexp_matches(doc_id, '\pL')
)

select
    *,
    max(version) over (partition by page, text_hash) as text_version
from numbered
qualify count(*) over (partition by page) > 1
