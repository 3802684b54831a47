{{ config(materialized='ephemeral') }}

with sampling_frame as (
    select * from {{ ref('neardup', 'sampling_frame') }}
),

bands as (
    select * from {{ ref('neardup', 'bands') }}
),

edit_kinds as (
    select * from {{ ref('neardup', 'edit_kinds') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

cells as (
    select
        pairs.cell,
        pairs.stratum_kind,
        -- Later rounds go on down one order, so all of them are one design.
        concat_ws(' ', settings.model_key, settings.chunker, settings.sample_by_family) as design,
        max(pairs.band_lower) as band_lower,
        max(case pairs.stratum_kind
            when 'band' then bands.sample_size
            when 'edit' then settings.edit_labels
            else settings.rule_labels
        end) as quota,
        count(*) filter (pairs.is_candidate) as population,
        count(*) filter (pairs.is_counted) as labelled,
        (count(*) filter (pairs.is_counted and pairs.is_duplicate) + 1) / (labelled + 2) as rate,
        bool_or(edit_kinds.is_released) as is_released
    from sampling_frame as pairs
    left join bands on pairs.band_lower = bands.band_lower
    left join edit_kinds on pairs.stratum_kind = 'edit' and pairs.edit_kind = edit_kinds.edit_kind
    cross join settings
    where pairs.level = 'chunk'
    group by pairs.cell, pairs.stratum_kind, design
),

-- How far a cell's rate moves an error rate, against how exactly that error rate needs to be known. A cell that may
-- merge decides the false-merge rate at its own cutoff. Every cell has a share in the false-miss rate.
leverage as (
    select
        cells.*,
        greatest(
            least(1, cells.population / sum(cells.population * cells.rate) over ()),
            -- A label on a small edit also takes its pair out of review.
            if(cells.stratum_kind = 'edit' and not cells.is_released, 1, 0),
            case
                when cells.rate < 0.75 or cells.is_released then 0
                when cells.stratum_kind = 'edit' then 1
                else
                    cells.population
                    / sum(cells.population) over (partition by cells.stratum_kind order by cells.band_lower desc)
            end / settings.merge_ceiling
        ) as importance
    from cells
    cross join settings
)

select
    cell,
    design,
    population,
    labelled,
    quota,
    -- A cell competes for more labels once it has had most of its quota.
    if(
        labelled >= greatest(1, 0.8 * quota) and stratum_kind in ('band', 'edit'),
        importance * sqrt(rate * (1 - rate)), 0
    ) as worth
from leverage
