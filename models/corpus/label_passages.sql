with labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
    where not is_whole
),

chunks as (
    select * from {{ ref('neardup', 'chunks') }}
),

documents as not materialized (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

sides as materialized (
    select
        pair_key,
        unnest(['a', 'b']) as side,
        unnest([a_doc_id, b_doc_id]) as doc_id,
        unnest([a_text, b_text]) as text
    from labelled_pairs
),

corpus as (
    select
        doc_id,
        text
    from chunks
    union all
    select
        doc_id,
        text
    from documents
),

located as (
    select
        sides.pair_key,
        sides.side,
        corpus.doc_id,
        corpus.text,
        if(corpus.doc_id = sides.doc_id, 1, 2) as preference
    from corpus
    inner join sides on {{ neardup.text_key('corpus.text') }} = {{ neardup.text_key('sides.text') }}
    union all
    -- Another chunker cuts elsewhere, but the labelled text is still in its document.
    select
        sides.pair_key,
        sides.side,
        sides.doc_id,
        sides.text,
        3 as preference
    from sides
    inner join documents on sides.doc_id = documents.doc_id
    where contains({{ neardup.single_spaced('documents.text') }}, {{ neardup.single_spaced('sides.text') }})
),

best as (
    select * from located
    qualify row_number() over (partition by pair_key, side order by preference, doc_id, text) = 1
),

complete as (
    select * from best
    qualify count(*) over (partition by pair_key) = 2
)

select
    'label:' || complete.pair_key || ':' || complete.side as passage_id,
    complete.pair_key,
    complete.side,
    complete.doc_id,
    documents.family,
    complete.text,
    {{ neardup.text_hash('complete.text') }} as text_hash,
    neardup_count_tokens(complete.text, settings.config) as token_count
from complete
inner join documents on complete.doc_id = documents.doc_id
cross join settings
