{{ config(materialized='ephemeral') }}

with label_passages as (
    select * from {{ ref('neardup', 'label_passages') }}
),

text_pairs as (
    select * from {{ ref('neardup', 'text_pairs') }}
),

text_vectors as (
    select * from {{ ref('neardup', 'text_vectors') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

measured as materialized (
    select
        a_side.passage_id as a_chunk,
        b_side.passage_id as b_chunk,
        a_side.text_hash = b_side.text_hash as is_identical,
        neardup_jaccard(a_side.text, b_side.text) as jaccard,
        case
            when text_pairs.cosine is not null then text_pairs.cosine
            when settings.has_vectors then {{ neardup.cosine('a_vector.vector', 'b_vector.vector') }}
            when not settings.quick then neardup_similarity(a_side.text, b_side.text, settings.config)
        end as cosine
    from label_passages as a_side
    inner join label_passages as b_side on a_side.pair_key = b_side.pair_key and a_side.side < b_side.side
    left join text_pairs
        on
            least(a_side.text_hash, b_side.text_hash) = text_pairs.a_hash
            and greatest(a_side.text_hash, b_side.text_hash) = text_pairs.b_hash
    left join text_vectors as a_vector on a_side.text_hash = a_vector.text_hash
    left join text_vectors as b_vector on b_side.text_hash = b_vector.text_hash
    cross join settings
)

select
    measured.a_chunk,
    measured.b_chunk,
    {{ neardup.rung('measured.is_identical', 'measured.jaccard') }} as rung,
    if(settings.quick, measured.jaccard, measured.cosine) as score,
    measured.jaccard,
    measured.cosine
from measured
cross join settings
