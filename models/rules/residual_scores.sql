with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

residual_tests as (
    select * from {{ ref('neardup', 'residual_tests') }}
),

chunks as (
    select * from {{ ref('neardup', 'chunks') }}
),

scored as (
    select
        pair_evidence.a_chunk,
        pair_evidence.b_chunk,
        coalesce(residual_tests.scores.raw_score, pair_evidence.score) as raw_score,
        case
            when pair_evidence.rung = 'exact' or not pair_evidence.has_boilerplate then pair_evidence.score
            else residual_tests.scores.residual_score
        end as residual_score
    from pair_evidence
    left join residual_tests
        on pair_evidence.a_chunk = residual_tests.a_chunk and pair_evidence.b_chunk = residual_tests.b_chunk
    where pair_evidence.level = 'chunk'
),

chunk_lines as materialized (
    select
        chunk_id,
        list_distinct([hash(trim(line)) for line in string_split(text, chr(10)) if trim(line) != '']) as lines
    from chunks
    where chunk_id in (select unnest([scored.a_chunk, scored.b_chunk]) from scored)
)

select
    scored.a_chunk,
    scored.b_chunk,
    scored.raw_score,
    scored.residual_score,
    round(scored.raw_score - scored.residual_score, 5) as score_drop,
    len(list_intersect(a_side.lines, b_side.lines))
    / greatest(len(a_side.lines), len(b_side.lines), 1) as shared_line_fraction
from scored
inner join chunk_lines as a_side on scored.a_chunk = a_side.chunk_id
inner join chunk_lines as b_side on scored.b_chunk = b_side.chunk_id
