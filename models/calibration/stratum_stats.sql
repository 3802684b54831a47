with pair_strata as (
    select * from {{ ref('neardup', 'pair_strata') }}
),

label_scores as (
    select * from {{ ref('neardup', 'label_scores') }}
),

populations as (
    select
        stratum_kind,
        stratum,
        count(*) filter (is_candidate) as population
    from pair_strata
    where stratum_kind in ('band', 'edit', 'rule', 'lexical')
    group by stratum_kind, stratum
),

counted as (
    select * from label_scores
    where is_counted
),

rates as (
    {{ neardup.weighted_rates('counted', 'stratum') }}
)

select
    populations.stratum_kind,
    populations.stratum,
    populations.population,
    {{ neardup.rate_columns('rates') }}
from populations
left join rates on populations.stratum = rates.stratum
