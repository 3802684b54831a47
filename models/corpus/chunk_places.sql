with chunkable_texts as not materialized (
    select * from {{ ref('neardup', 'chunkable_texts') }}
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

wanted as materialized (
    select
        chunkable_texts.doc_id,
        chunkable_texts.text_hash,
        {{ neardup.key_of(
            'chunkable_texts.doc_id', 'chunkable_texts.text_hash', 'chunkable_texts.is_stripped', 'settings.model_key',
            'settings.chunker', 'settings.version'
        ) }} as reuse_key
    from chunkable_texts
    cross join settings
),

{{ neardup.kept_and_missing() }},

first_copies as (
    select min(doc_id) as doc_id from missing
    group by text_hash
),

cuts as materialized (
    select
        chunkable_texts.text_hash,
        neardup_chunk(chunkable_texts.text, settings.config) as spans
    from chunkable_texts
    semi join first_copies on chunkable_texts.doc_id = first_copies.doc_id
    cross join settings
),

spanned as (
    select
        chunkable_texts.*,
        missing.reuse_key,
        cuts.spans,
        coalesce(spans[1].first_character = 1 and spans[1].last_character = length(text), false)
        and not chunkable_texts.is_stripped as is_whole
    from chunkable_texts
    inner join missing on chunkable_texts.doc_id = missing.doc_id
    inner join cuts on missing.text_hash = cuts.text_hash
),

pieces as materialized (
    select
        doc_id,
        reuse_key,
        unnest(spans) as span,
        unnest(neardup_cut(text, spans)) as piece,
        generate_subscripts(spans, 1) - 1 as ordinal
    from spanned
    where not is_whole
),

hashed_pieces as (
    select
        *,
        {{ neardup.text_hash('piece') }} as text_hash
    from pieces
),

-- An id comes from the chunk's text, so it survives edits to the rest of its document.
made as (
    select
        doc_id,
        reuse_key,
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
        reuse_key,
        ordinal,
        span,
        piece,
        text_hash,
        row_number() over (partition by doc_id, {{ neardup.hash_digits('text_hash', 8) }} order by ordinal)
            as occurrence
    from hashed_pieces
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
    cast(span.first_character as bigint) as first_character,
    reuse_key
from made
union all by name
select
    chunk_id,
    doc_id,
    ordinal,
    piece,
    token_count,
    text_hash,
    cast(first_character as bigint) as first_character,
    -- No document has this key, so these rows are made again in every build.
    cast(0 as ubigint) as reuse_key
from brought
{{ neardup.and_stored_rows('kept') }}
