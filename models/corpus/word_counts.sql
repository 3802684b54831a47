with document_texts as (
    select * from {{ ref('neardup', 'document_texts') }}
),

-- Splitting at spaces is several times quicker than a pattern, which then sees each distinct piece once.
pieces as (
    select unnest(list_distinct(string_split(replace(lower(text), chr(10), ' '), ' '))) as piece
    from document_texts
),

piece_counts as (
    select
        piece,
        count(*) as document_count
    from pieces
    group by piece
),

words as (
    select
        unnest(regexp_extract_all(piece, '\p{L}{4,}')) as word,
        document_count
    from piece_counts
)

select
    word,
    cast(sum(document_count) as bigint) as document_count
from words
group by word
