with passage_strata as (
    select * from {{ ref('neardup', 'passage_strata') }}
),

document_strata as (
    select * from {{ ref('neardup', 'document_strata') }}
)

select
    'chunk' as level,
    *,
    stratum_kind = 'band' as is_eligible
from passage_strata
union all by name
select
    'document' as level,
    *
from document_strata
