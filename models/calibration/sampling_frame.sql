{{ config(materialized='ephemeral') }}

with pair_strata as (
    select * from {{ ref('neardup', 'pair_strata') }}
),

label_scores as (
    select * from {{ ref('neardup', 'label_scores') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
)

select
    pair_strata.*,
    pair_strata.stratum || if(
        settings.sample_by_family and pair_strata.level = 'chunk' and pair_strata.stratum_kind = 'band',
        ' ' || least(pair_strata.a_family, pair_strata.b_family), ''
    ) as cell,
    label_scores.pair_key is not null as is_answered,
    coalesce(label_scores.is_counted, false) as is_counted,
    label_scores.is_duplicate
from pair_strata
left join label_scores on pair_strata.pair_key = label_scores.pair_key
cross join settings
where
    if(
        pair_strata.level = 'chunk',
        settings.labels_passages and pair_strata.stratum_kind in ('band', 'edit', 'rule', 'lexical'),
        pair_strata.stratum_kind in ('band', 'unscored')
    )
