with groups as (
    select * from {{ ref('neardup', 'groups') }}
),

chunks as (
    select * from {{ ref('neardup', 'chunk_places') }}
),

document_groups as (
    select * from {{ ref('neardup', 'document_groups') }}
),

documents as (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

members as (
    select
        groups.group_id,
        chunks.text_hash
    from groups
    inner join chunks on groups.chunk_id = chunks.chunk_id
    union all
    select
        document_groups.group_id,
        documents.text_hash
    from document_groups
    inner join documents on document_groups.doc_id = documents.doc_id
)

select
    members.group_id,
    count(distinct members.text_hash) as distinct_texts,
    settings.max_group_size
from members
cross join settings
group by members.group_id, settings.max_group_size
having distinct_texts > settings.max_group_size
