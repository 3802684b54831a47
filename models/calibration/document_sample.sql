with document_scores as (
    select * from {{ ref('neardup', 'document_scores') }}
),

labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

documents as (
    select * from {{ ref('neardup', 'documents') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

pairs as (
    select
        document_scores.*,
        labelled_pairs.pair_key is not null as is_answered,
        row_number() over (order by document_scores.prior desc, document_scores.pair_key asc) as prior_place
    from document_scores
    left join labelled_pairs on document_scores.pair_key = labelled_pairs.pair_key
    where document_scores.is_sampled and (document_scores.is_eligible or document_scores.score is null)
),

-- Each round is a sample of its own, of the pairs that no one has answered. It has its own strata and weights.
design as (
    select concat_ws(' ', count(*), bit_xor(hash(pair_key, score))) as name
    from pairs
    where not is_answered
),

-- Before there is a fit, strata widen threefold down the prior's order, which finds both answers at any rate of copies.
-- Then they are bands of the score, and most labels go to the pairs that may merge but are least sure.
waiting as (
    select
        *,
        if(
            score is null,
            'prior ' || cast(greatest(0, ceil(ln(prior_place / 50) / ln(3))) as integer),
            'score ' || list_max([edge for edge in {{ neardup.score_edges() }} if edge <= score])
        ) as cell,
        cast(0.002 + score * score * (9 - 8 * score) as decimal(18, 6)) as need
    from pairs
    where not is_answered
),

placed as (
    select
        waiting.*,
        {{ neardup.stratum_code('d', 'design.name', 'waiting.cell') }} as stratum,
        count(*) over cells as population,
        coalesce(sum(waiting.need) over cells, 1) as cell_need,
        row_number() over (cells order by md5(design.name || waiting.pair_key)) as place,
        if(settings.labels_passages, settings.round_labels // 3, settings.round_labels) as round_size
    from waiting
    cross join design
    cross join settings
    window cells as (partition by waiting.cell)
),

drawn as (
    select * from placed
    qualify row_number() over (order by greatest(place - 3, 0) / cell_need, place, cell) <= round_size
)

select
    drawn.pair_key,
    a_side.doc_id as a_doc_id,
    b_side.doc_id as b_doc_id,
    a_side.text as a_text,
    b_side.text as b_text,
    round(drawn.population / count(*) over (partition by drawn.stratum), 6) as weight,
    drawn.stratum,
    drawn.population,
    'documents, ' || drawn.cell as stratum_name
from drawn
inner join documents as a_side on drawn.a_doc_id = a_side.doc_id
inner join documents as b_side on drawn.b_doc_id = b_side.doc_id
