with chunkable_texts as (
    select * from {{ ref('neardup', 'chunkable_texts') }}
),

chunk_spans as (
    select * from {{ ref('neardup', 'chunk_spans') }}
),

documents as (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

parts as (
    select * from {{ ref('neardup', 'parts') }}
),

input_rows as (
    select columns('^_nd_') from {{ ref('neardup', 'input_rows') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

spanned as (
    select
        chunkable_texts.*,
        chunk_spans.spans,
        coalesce(spans[1].first_character = 1 and spans[1].last_character = length(text), false)
        and not chunkable_texts.is_stripped as is_whole
    from chunkable_texts
    inner join chunk_spans on chunkable_texts.text_hash = chunk_spans.text_hash
),

pieces as materialized (
    select
        doc_id,
        unnest(spans) as span,
        unnest(neardup_cut(text, spans)) as piece,
        generate_subscripts(spans, 1) - 1 as ordinal
    from spanned
    where not is_whole
),

-- An id comes from the chunk's text, so it survives edits to the rest of its document.
made as (
    select
        doc_id,
        0 as ordinal,
        spans[1] as span,
        null as piece,
        text_hash,
        1 as occurrence
    from spanned
    where is_whole
    union all
    select
        doc_id,
        ordinal,
        span,
        piece,
        {{ neardup.text_hash('piece') }} as text_hash,
        row_number() over (partition by doc_id, left(sha256(piece), 8) order by ordinal) as occurrence
    from pieces
),

brought as (
    select
        parts.chunk_id,
        parts.doc_id,
        coalesce(parts.ordinal, parts.part_number - 1) as ordinal,
        if(parts.part_count > 1, input_rows._nd_text, null) as piece,
        neardup_count_tokens(input_rows._nd_text, settings.config) as token_count,
        {{ neardup.text_hash('input_rows._nd_text') }} as text_hash,
        parts.first_character
    from parts
    inner join input_rows on parts.input_row = input_rows._nd_row
    inner join documents on parts.doc_id = documents.doc_id and not documents.needs_chunking
    cross join settings
)

select
    doc_id || '#' || {{ neardup.hash_digits('text_hash', 8) }}
    || if(occurrence > 1, '-' || occurrence, '') as chunk_id,
    doc_id,
    ordinal,
    piece,
    span.token_count,
    text_hash,
    cast(span.first_character as bigint) as first_character
from made
union all
select
    chunk_id,
    doc_id,
    ordinal,
    piece,
    token_count,
    text_hash,
    cast(first_character as bigint) as first_character
from brought
