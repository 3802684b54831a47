{{ config(materialized='neardup_view') }}

-- depends_on: {{ ref('neardup', 'gate') }}
{% set cell = 'columns(* exclude (_nd_keeper, _nd_member, _nd_rank))' %}
{% set rank = "if(trim(cast(" ~ cell ~ " as varchar)) not in ('', '[]'), _nd_rank, null)" %}

with input_rows as (
    select
        _nd_doc_id as doc_id,
        {{ neardup.columns_but(['doc_id', 'group_id', 'sources']) }}
    from {{ ref('neardup', 'input_rows') }}
    qualify count(*) over (partition by _nd_doc_id) = 1
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
    where level = 'document'
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

members as (
    select
        coalesce(item_fates.canonical_id, item_fates.item_id) as _nd_keeper,
        item_fates.item_id as _nd_member,
        if(item_fates.canonical_id is null, 0, ranked_documents.keeper_rank) as _nd_rank,
        {{ neardup.own_columns('input_rows') }}
    from input_rows
    inner join item_fates on input_rows.doc_id = item_fates.item_id
    inner join ranked_documents on item_fates.item_id = ranked_documents.doc_id
),

filled as (
    select arg_min({{ cell }}, {{ rank }})
    from members
    group by _nd_keeper
),

_nd_origins as (
    select arg_min(_nd_member, {{ rank }})
    from members
    group by _nd_keeper
),

sources as (
    select to_json(_nd_origins) as sources from _nd_origins
)

select
    item_fates.group_id,
    filled.*,
    sources.sources
from filled
inner join item_fates on filled.doc_id = item_fates.item_id and item_fates.fate = 'kept'
inner join sources on filled.doc_id = (sources.sources ->> 'doc_id')
