select
    chunk_places.chunk_id,
    chunk_places.doc_id,
    chunk_places.ordinal,
    coalesce(chunk_places.piece, documents.text) as text,
    chunk_places.token_count,
    sha256(coalesce(chunk_places.piece, documents.text)) as text_hash,
    chunk_places.first_character
from {{ ref('neardup', 'chunk_places') }} as chunk_places
-- Joined to every piece, a long document's text would be copied for each.
left join {{ ref('neardup', 'documents') }} as documents
    on
        if(chunk_places.piece is null, chunk_places.doc_id, null) = documents.doc_id
        and chunk_places.text_hash = documents.text_hash
