with pair_strata as (
    select * from {{ ref('neardup', 'pair_strata') }}
),

document_sample as (
    select * from {{ ref('neardup', 'document_sample') }}
),

labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

label_scores as (
    select * from {{ ref('neardup', 'label_scores') }}
),

edit_kinds as (
    select * from {{ ref('neardup', 'edit_kinds') }}
),

bands as (
    select * from {{ ref('neardup', 'bands') }}
),

chunks as (
    select * from {{ ref('neardup', 'chunks') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

pairs as (
    select
        pair_strata.*,
        pair_strata.stratum || if(
            settings.sample_by_family and pair_strata.stratum_kind = 'band',
            ' ' || least(pair_strata.a_family, pair_strata.b_family), ''
        ) as cell,
        case pair_strata.stratum_kind
            when 'band' then bands.sample_size
            when 'edit' then settings.edit_labels
            else settings.rule_labels
        end as quota,
        label_scores.pair_key is not null as is_answered,
        coalesce(label_scores.is_counted, false) as is_counted,
        label_scores.is_duplicate
    from pair_strata
    left join bands on pair_strata.band_lower = bands.band_lower
    left join label_scores on pair_strata.pair_key = label_scores.pair_key
    cross join settings
    where settings.labels_passages and pair_strata.stratum_kind in ('band', 'edit', 'rule', 'lexical')
),

cells as (
    select
        pairs.cell,
        pairs.stratum_kind,
        -- An opaque name, so that a labeller cannot read the score from it.
        {{ neardup.stratum_code(
            's', "concat_ws(' ', settings.model_key, settings.chunker, settings.sample_by_family)", 'pairs.cell'
        ) }} as stratum,
        max(pairs.band_lower) as band_lower,
        max(pairs.quota) as quota,
        count(*) filter (pairs.is_candidate) as population,
        count(*) filter (pairs.is_counted) as labelled,
        (count(*) filter (pairs.is_counted and pairs.is_duplicate) + 1)
        / (count(*) filter (pairs.is_counted) + 2) as rate,
        bool_or(edit_kinds.is_released) as is_released
    from pairs
    left join edit_kinds on pairs.stratum_kind = 'edit' and pairs.edit_kind = edit_kinds.edit_kind
    cross join settings
    group by all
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
),

waiting as (
    select
        pairs.pair_key,
        pairs.a_chunk,
        pairs.b_chunk,
        leverage.*,
        leverage.labelled + row_number() over (partition by pairs.cell order by md5(pairs.pair_key)) as place,
        case
            when leverage.labelled >= greatest(1, 0.8 * leverage.quota) and leverage.stratum_kind in ('band', 'edit')
                then pow(leverage.importance, 2) * leverage.rate * (1 - leverage.rate) / (place * (place - 1))
        end as variance_removed
    from pairs
    inner join leverage on pairs.cell = leverage.cell
    where pairs.is_candidate and not pairs.is_answered
),

drawn as (
    select waiting.*
    from waiting
    cross join settings
    qualify
        waiting.place <= waiting.quota
        or (
            waiting.variance_removed is not null
            and row_number() over (order by waiting.variance_removed desc, waiting.pair_key asc)
            <= settings.round_labels
        )
),

earlier as (
    select
        stratum,
        count(*) as labelled
    from labelled_pairs
    where consensus != 'unsure'
    group by stratum
),

both_samples as (
    select
        drawn.pair_key,
        a_side.doc_id as a_doc_id,
        b_side.doc_id as b_doc_id,
        a_side.text as a_text,
        b_side.text as b_text,
        round(drawn.population / (count(*) over (partition by drawn.stratum) + coalesce(earlier.labelled, 0)), 6)
            as weight,
        drawn.stratum,
        drawn.population,
        drawn.cell as stratum_name,
        if(drawn.stratum_kind = 'band', drawn.band_lower, null) as band_lower,
        drawn.stratum_kind = 'band' as sets_threshold
    from drawn
    inner join chunks as a_side on drawn.a_chunk = a_side.chunk_id
    inner join chunks as b_side on drawn.b_chunk = b_side.chunk_id
    left join earlier on drawn.stratum = earlier.stratum
    union all by name
    select
        document_sample.*,
        {{ neardup.scores_passages() }} is false as sets_threshold
    from document_sample
    cross join settings
)

select * from both_samples
order by sha256(pair_key)
