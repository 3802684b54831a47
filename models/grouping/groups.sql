with ranked_chunks as (
    select * from {{ ref('neardup', 'ranked_chunks') }}
),

chunk_offers as (
    select * from {{ ref('neardup', 'chunk_offers') }}
),

verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

items as (
    select
        *,
        chunk_id as item_id
    from ranked_chunks
),

-- An objection to the words of two chunks holds for every copy of them.
apart as (
    select
        a_chunk as a_id,
        b_chunk as b_id,
        a_hash,
        b_hash,
        a_hash != b_hash and (decided_by = 'override' or rule in (
            'figures_differ', 'negation_differs', 'small_edit'
        )) as is_by_text
    from verdicts
    where level = 'chunk' and decision != 'merge' and decided_by in ('rule', 'override')
),

assignments as materialized (
    {{ neardup.assign_keepers('chunk', 'items', 'chunk_offers', 'apart', "settings.linkage = 'complete'") }}
),

grouped as (
    {{ neardup.named_groups('chunk', 'assignments') }}
)

select
    group_id,
    item_id as chunk_id,
    is_canonical
from grouped
order by group_id asc, is_canonical desc, chunk_id asc
