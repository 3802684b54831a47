{{ config(materialized='ephemeral') }}

with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
)

select
    a_chunk,
    b_chunk,
    'exclude' as action,
    format('the scopes differ: {} and {}', coalesce(a_scope, 'none'), coalesce(b_scope, 'none')) as reason
from pair_evidence
where a_scope is distinct from b_scope
