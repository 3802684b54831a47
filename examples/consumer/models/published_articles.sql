with articles as (
    select * from {{ ref('articles') }}
)

select
    slug as doc_id,
    product,
    body as text
from articles
where status = 'published'
