{{ config(materialized='ephemeral') }}

with documents as not materialized (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

boilerplate_lines as (
    select found.*
    from {{ ref('neardup', 'boilerplate_lines') }} as found
    cross join {{ ref('neardup', 'settings') }} as settings
    where settings.strip_boilerplate
),

whole_texts as not materialized (
    select
        doc_id as text_id,
        family,
        text,
        text_hash
    from documents
    where needs_chunking
),

stripped as (
    {{ neardup.find_boilerplate('whole_texts') }}
)

select
    whole_texts.text_id as doc_id,
    coalesce(stripped.residual_text, whole_texts.text) as text,
    coalesce({{ neardup.text_hash('stripped.residual_text') }}, whole_texts.text_hash) as text_hash,
    stripped.text_id is not null as is_stripped
from whole_texts
left join stripped on whole_texts.text_id = stripped.text_id
