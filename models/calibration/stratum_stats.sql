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
    where level = 'chunk' and stratum_kind in ('band', 'edit', 'rule', 'lexical')
    group by stratum_kind, stratum
),

counted as (
    select * from label_scores
    where is_counted
),

rates as (
    {{ neardup.weighted_rates('counted', 'stratum') }}
),

edits as (
    select
        stratum,
        max(changed_words) as largest_harmless_edit
    from counted
    where is_duplicate and stratum_kind = 'edit'
    group by stratum
)

select
    populations.*,
    {{ neardup.rate_columns('rates') }},
    edits.largest_harmless_edit
from populations
left join rates using (stratum)
left join edits using (stratum)
