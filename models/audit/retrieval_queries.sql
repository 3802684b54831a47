with documents as (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

given as (
    {{ neardup.named_table('queries', ['query']) }}
),

titles as (
    select distinct documents.title
    from documents
    inner join settings on settings.queries is null
    where regexp_matches(documents.title, '[\p{L}\p{N}]')
),

sampled as (
    select title from titles
    order by md5(title)
    limit 50
)

select distinct
    trim(query) as query,
    'given' as origin
from given
where trim(query) != ''
union all
select
    title as query,
    'title' as origin
from sampled
