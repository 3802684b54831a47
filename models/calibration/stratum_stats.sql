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
    coalesce(rates.labelled, 0) as labelled,
    coalesce(rates.duplicates, 0) as duplicates,
    rates.effective_labels,
    rates.duplicate_rate,
    {{ neardup.lower_bound('rates.duplicate_rate', 'rates.effective_labels') }} as duplicate_rate_low,
    {{ neardup.upper_bound('rates.duplicate_rate', 'rates.effective_labels') }} as duplicate_rate_high
from populations
left join rates on populations.stratum = rates.stratum
