with labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
    where not is_whole
),

label_passages as (
    select * from {{ ref('neardup', 'label_passages') }}
),

pair_strata as (
    select * from {{ ref('neardup', 'pair_strata') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
)

select
    labelled_pairs.pair_key,
    labelled_pairs.a_doc_id,
    labelled_pairs.b_doc_id,
    labelled_pairs.consensus,
    -- A disagreement counts against merging until a third label settles it.
    labelled_pairs.consensus = 'duplicate' as is_duplicate,
    labelled_pairs.weight,
    labelled_pairs.has_weight,
    labelled_pairs.design,
    label_passages.pair_key is not null as is_from_corpus,
    is_from_corpus and labelled_pairs.consensus != 'unsure' and pair_strata.stratum is not null as is_counted,
    case
        when pair_strata.score is not null then pair_strata.score
        when settings.quick then neardup_jaccard(labelled_pairs.a_text, labelled_pairs.b_text)
        when not settings.has_vectors
            then neardup_similarity(labelled_pairs.a_text, labelled_pairs.b_text, settings.config)
    end as score,
    pair_strata.* exclude (pair_key, score, a_chunk, b_chunk)
from labelled_pairs
left join label_passages on labelled_pairs.pair_key = label_passages.pair_key and label_passages.side = 'a'
left join pair_strata on labelled_pairs.pair_key = pair_strata.pair_key
cross join settings
