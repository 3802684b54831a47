with band_stats as (
    select * from {{ ref('neardup', 'band_stats') }}
),

corpus_bands as (
    select
        *,
        'in force' as scale
    from band_stats
),

rates as (
    {{ neardup.tradeoffs('corpus_bands') }}
)

select
    * exclude (scale),
    -- The labels cannot tell two cutoffs apart when either's false-merge rate lies in the other's interval.
    lead(false_merge_rate) over upwards between false_merge_low and false_merge_high
    or false_merge_rate between lead(false_merge_low) over upwards and lead(false_merge_high) over upwards
        as is_indistinct_from_next
from rates
window upwards as (order by cutoff)
order by cutoff
