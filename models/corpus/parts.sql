with input_rows as (
    select columns('^_nd_') from {{ ref('neardup', 'input_rows') }}
),

numbered as (
    select
        _nd_row as input_row,
        _nd_doc_id as doc_id,
        _nd_chunk_id as chunk_id,
        _nd_ordinal as ordinal,
        length(_nd_text) as characters,
        row_number() over (partition by _nd_doc_id order by _nd_ordinal, _nd_chunk_id) as part_number
    from input_rows
)

select
    input_row,
    doc_id,
    chunk_id,
    ordinal,
    part_number,
    count(*) over (partition by doc_id) as part_count,
    -- Parts are joined by a blank line, which is two characters.
    sum(characters + 2) over (partition by doc_id order by part_number) - characters - 1 as first_character
from numbered
