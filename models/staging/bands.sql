with given as (
    {{ neardup.named_table('bands', ['band_lower', 'sample_size']) }}
),

typed as (
    select
        try_cast(replace(band_lower, ',', '.') as double) as band_lower,
        try_cast(sample_size as integer) as sample_size
    from given
),

checked as (
    select
        case
            when
                count(*) > 0
                and count(*) = count(distinct band_lower)
                and count(*) = count(*) filter (band_lower > 0 and band_lower <= 1 and sample_size >= 0)
                then true
            else {{ neardup.refuse(
                "'The bands need one row each, with a band_lower above 0 and at most 1, and a whole sample_size.'"
            ) }}
        end as is_sound
    from typed
),

listed as (
    select typed.*
    from typed
    inner join checked on checked.is_sound
    where typed.band_lower < 1
),

edges as (
    select * from listed
    union all
    -- A threshold pinned below every band opens one more.
    select
        settings.threshold as band_lower,
        arg_min(listed.sample_size, listed.band_lower) as sample_size
    from listed
    cross join {{ ref('neardup', 'settings') }} as settings
    group by settings.threshold
    having settings.threshold < min(listed.band_lower)
)

select
    band_lower,
    coalesce(lead(band_lower) over (order by band_lower), 1) as band_upper,
    sample_size
from edges
