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

pieces as (
    select
        chunkable_texts.*,
        unnest(chunk_spans.spans) as span,
        unnest(if(len(chunk_spans.spans) > 1, neardup_cut(chunkable_texts.text, chunk_spans.spans), null)) as piece,
        generate_subscripts(chunk_spans.spans, 1) - 1 as ordinal
    from chunkable_texts
    inner join chunk_spans on chunkable_texts.text_hash = chunk_spans.text_hash
),

hashed as (
    select
        doc_id,
        ordinal,
        span.token_count,
        span.first_character,
        span.last_byte - span.first_byte + 1 = strlen(text) as is_whole,
        if(is_whole, text, coalesce(piece, decode(encode(text)[span.first_byte:span.last_byte]))) as chunk_text,
        if(is_whole, text_hash, sha256(chunk_text)) as chunk_hash
    from pieces
),

-- An id comes from the chunk's text, so it survives edits to the rest of its document.
made as (
    select
        *,
        1 as occurrence
    from hashed
    where is_whole
    union all
    select
        *,
        row_number() over (partition by doc_id, left(chunk_hash, 8) order by ordinal) as occurrence
    from hashed
    where not is_whole
),

brought as (
    select
        parts.chunk_id,
        parts.doc_id,
        coalesce(parts.ordinal, parts.part_number - 1) as ordinal,
        input_rows._nd_text as text,
        neardup_count_tokens(input_rows._nd_text, settings.config) as token_count,
        sha256(input_rows._nd_text) as text_hash,
        parts.first_character
    from parts
    inner join input_rows on parts.input_row = input_rows._nd_row
    inner join documents on parts.doc_id = documents.doc_id and not documents.needs_chunking
    cross join settings
)

select
    doc_id || '#' || left(chunk_hash, 8) || if(occurrence > 1, '-' || occurrence, '') as chunk_id,
    doc_id,
    ordinal,
    chunk_text as text,
    token_count,
    chunk_hash as text_hash,
    cast(first_character as bigint) as first_character
from made
union all
select
    chunk_id,
    doc_id,
    ordinal,
    text,
    token_count,
    text_hash,
    cast(first_character as bigint) as first_character
from brought
