with documents as (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

standings as (
    select * from {{ source('neardup', 'keepers') }}
    union all by name
    select * rename (run_id as set_aside_from) from {{ source('neardup', 'set_aside') }}
),

corpus as (
    select count(*) as size from documents
),

compared as (
    select
        standings.set_aside_from,
        count(documents.doc_id) / (count(*) - count(documents.doc_id) + any_value(corpus.size)) as jaccard
    from standings
    left join documents
        on
            standings.item_id = documents.doc_id
            and standings.text_hash = {{ neardup.hash_digits('documents.text_hash', 12) }}
    cross join corpus
    where standings.level = 'document'
    group by standings.set_aside_from
),

nearest as (
    select set_aside_from from compared
    where jaccard > 0
    order by jaccard desc, set_aside_from desc nulls first
    limit 1
)

select * exclude (kept_before) replace (coalesce(kept_since, kept_before) as kept_since)
from standings
where set_aside_from is null or set_aside_from in (select nearest.set_aside_from from nearest)
qualify row_number() over (partition by level, item_id order by set_aside_from nulls last) = 1
