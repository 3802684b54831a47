with chunks as (
    {{ neardup.chunks_with_text() }}
)

select
    chunk_id,
    doc_id,
    ordinal,
    text,
    token_count,
    sha256(text) as text_hash,
    first_character
from chunks
