with candidate_pairs as (
    select * from {{ ref('neardup', 'candidate_pairs') }}
),

document_candidates as (
    select * from {{ ref('neardup', 'document_candidates') }}
),

label_candidates as (
    select * from {{ ref('neardup', 'label_candidates') }}
),

passages as not materialized (
    select * from {{ ref('neardup', 'passages') }}
),

proposed as (
    select
        *,
        'chunk' as level
    from candidate_pairs
    union all by name
    select
        least({{ neardup.whole('a_doc_id') }}, {{ neardup.whole('b_doc_id') }}) as a_chunk,
        greatest({{ neardup.whole('a_doc_id') }}, {{ neardup.whole('b_doc_id') }}) as b_chunk,
        rung,
        jaccard as score,
        jaccard,
        'document' as level,
        is_aligned,
        is_near_copy,
        is_compared_whole as is_compared
    from document_candidates
    union all by name
    select
        *,
        'label' as level
    from label_candidates
),

sides as materialized (
    select
        passages.passage_id,
        passages.doc_id,
        passages.text_hash,
        passages.token_count,
        {{ neardup.text_key('passages.text') }} as text_key,
        if(contains(passages.text, ']'), regexp_extract_all(passages.text, '\]\(unread:([^()\s]+)\)', 1), []) as unread
    from passages
    where passages.passage_id in (select unnest([proposed.a_chunk, proposed.b_chunk]) from proposed)
)

select
    {{ neardup.pair_id('proposed.a_chunk', 'proposed.b_chunk') }} as pair_id,
    {{ neardup.document_pair_id('a_side.doc_id', 'b_side.doc_id') }} as document_pair_id,
    proposed.a_chunk,
    proposed.b_chunk,
    proposed.level,
    proposed.rung,
    proposed.score,
    proposed.jaccard,
    proposed.cosine,
    a_side.doc_id as a_doc_id,
    b_side.doc_id as b_doc_id,
    a_side.text_hash as a_hash,
    b_side.text_hash as b_hash,
    a_side.token_count as a_tokens,
    b_side.token_count as b_tokens,
    a_side.unread as a_unread,
    b_side.unread as b_unread,
    {{ neardup.pair_key('a_side.text_key', 'b_side.text_key') }} as pair_key,
    coalesce(proposed.is_near_copy, false) as is_near_copy,
    coalesce(proposed.is_compared, true) as is_compared,
    coalesce(proposed.is_aligned, true) as is_aligned,
    if(
        proposed.rung = 'exact' or not proposed.is_aligned,
        null, {{ neardup.key_of('a_side.text_hash', 'b_side.text_hash') }}
    ) as diff_key
from proposed
inner join sides as a_side on proposed.a_chunk = a_side.passage_id
inner join sides as b_side on proposed.b_chunk = b_side.passage_id
