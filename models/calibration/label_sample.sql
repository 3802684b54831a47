with sampling_frame as (
    select * from {{ ref('neardup', 'sampling_frame') }}
),

passage_cells as (
    select * from {{ ref('neardup', 'passage_cells') }}
),

document_cells as (
    select * from {{ ref('neardup', 'document_cells') }}
),

labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

passages as not materialized (
    select * from {{ ref('neardup', 'passages') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

cells as (
    select * from passage_cells
    union all by name
    select * from document_cells
),

-- Within a cell, pairs are drawn in the order of a hash. So any first part of the sample is a random sample of each.
waiting as (
    select
        pairs.level,
        pairs.pair_key,
        pairs.a_chunk,
        pairs.b_chunk,
        pairs.band_lower,
        pairs.stratum_kind in ('band', 'unscored') and pairs.level = {{ neardup.calibrated_level() }}
            as sets_threshold,
        cells.*,
        -- An opaque name, so that a labeller cannot read the score from it.
        {{ neardup.stratum_code('pairs.level', 'cells.design', 'cells.cell') }} as stratum,
        row_number() over (
            partition by cells.cell order by md5(if(pairs.level = 'chunk', '', cells.design) || pairs.pair_key)
        ) as draw,
        -- Documents get a third of a round where passages are labelled too.
        if(pairs.level = 'document' and settings.labels_passages, settings.round_labels // 3, settings.round_labels)
            as round_size
    from sampling_frame as pairs
    inner join cells using (cell)
    cross join settings
    where pairs.is_candidate and not pairs.is_answered
),

-- Each cell gets its quota. The round's other labels are shared out in proportion to the cells' worth.
drawn as (
    select * from waiting
    qualify
        labelled + draw <= quota
        or (
            worth > 0
            and row_number() over (partition by level order by worth / (labelled + draw - 0.5) desc, pair_key asc)
            <= round_size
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

weighted as (
    select
        drawn.*,
        count(*) over (partition by drawn.stratum) as drawn_count,
        round(drawn.population / (drawn_count + coalesce(earlier.labelled, 0)), 6) as weight
    from drawn
    left join earlier using (stratum)
),

sides as (
    select * from passages
    where passage_id in (select unnest([weighted.a_chunk, weighted.b_chunk]) from weighted)
)

select
    weighted.pair_key,
    a_side.doc_id as a_doc_id,
    b_side.doc_id as b_doc_id,
    a_side.text as a_text,
    b_side.text as b_text,
    weighted.weight,
    weighted.stratum,
    weighted.population,
    weighted.cell as stratum_name,
    weighted.level,
    if(weighted.sets_threshold, weighted.band_lower, null) as band_lower,
    weighted.sets_threshold,
    -- The cells take turns, and those that bear on the threshold twice as often.
    row_number() over (
        order by (weighted.draw - 0.5) / weighted.drawn_count / if(weighted.sets_threshold, 2, 1), weighted.pair_key
    ) as place
from weighted
inner join sides as a_side on weighted.a_chunk = a_side.passage_id
inner join sides as b_side on weighted.b_chunk = b_side.passage_id
order by place
