with labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

label_passages as (
    select * from {{ ref('neardup', 'label_passages') }}
),

pair_strata as (
    select * from {{ ref('neardup', 'pair_strata') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

labels as (
    select
        *,
        if(is_whole, 'document', 'chunk') as level
    from labelled_pairs
)

select
    labels.pair_key,
    labels.level,
    labels.a_doc_id,
    labels.b_doc_id,
    labels.consensus,
    -- A disagreement counts against merging until a third label settles it.
    labels.consensus = 'duplicate' as is_duplicate,
    labels.weight,
    labels.has_weight,
    labels.design,
    if(labels.is_whole, pair_strata.pair_key, label_passages.pair_key) is not null as is_from_corpus,
    is_from_corpus and labels.consensus != 'unsure' and pair_strata.stratum is not null as is_counted,
    case
        when pair_strata.score is not null or labels.is_whole then pair_strata.score
        when settings.quick then neardup_jaccard(labels.a_text, labels.b_text)
        when not settings.has_vectors then neardup_similarity(labels.a_text, labels.b_text, settings.config)
    end as score,
    pair_strata.* exclude (level, pair_key, pair_id, score, a_chunk, b_chunk, cosine, is_eligible)
from labels
left join label_passages on labels.pair_key = label_passages.pair_key and label_passages.side = 'a'
left join pair_strata on labels.pair_key = pair_strata.pair_key and labels.level = pair_strata.level
cross join settings
