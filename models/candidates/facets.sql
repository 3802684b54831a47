{{ config(materialized='ephemeral') }}

with ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

documents as (
    select * from {{ ref('neardup', 'documents') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

-- A rule of the user's may go by any column, so a copy meets the best one that agrees with it in each.
column_values as (
    select
        documents.doc_id,
        list_value(unpack(hash(columns(documents.* exclude (doc_id, text, text_hash))))) as digests
    from documents
    inner join settings on len(settings.extra_rules) > 0
),

-- It may also go by what no column says. So where copies are few, each is the leader of those after it.
few_copies as (
    select ranked_documents.*
    from ranked_documents
    inner join settings on len(settings.extra_rules) > 0
    qualify count(*) over (partition by text_hash, scope_key) between 3 and settings.max_group_size
),

led as (
    select
        doc_id,
        list(doc_id) over (partition by text_hash, scope_key order by keeper_rank) as leaders
    from few_copies
)

select
    doc_id,
    hash(title_key) as facet
from ranked_documents
where title_key is not null
union all
select
    doc_id,
    hash(lower(other_columns)) as facet
from documents
-- Copies that have no such column meet too, where their best copy has one.
where text_hash in (select filled.text_hash from documents as filled where filled.other_columns is not null)
union all
select
    doc_id,
    hash(unnest(digests), generate_subscripts(digests, 1)) as facet
from column_values
union all
select
    doc_id,
    unnest([hash('after', leader) for leader in leaders]) as facet
from led
