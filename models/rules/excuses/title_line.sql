with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

openings as materialized (
    select
        a_chunk,
        b_chunk,
        difference_number,
        a_text,
        a_text || b_text as line
    from differences
    where
        is_one_sided
        and word_count <= 40
        and (kind = 'running line' or (kind = 'words' and not regexp_matches(text_before, '[\p{L}\p{N}]')))
),

lines as (
    select
        line,
        {{ neardup.title_key('line') }} as title_key
    from (select distinct line from openings) as distinct_lines -- noqa: ST05
)

select
    openings.a_chunk,
    openings.b_chunk,
    openings.difference_number,
    'proved' as ground
from openings
inner join lines on openings.line = lines.line
inner join compared_pairs on openings.a_chunk = compared_pairs.a_chunk and openings.b_chunk = compared_pairs.b_chunk
inner join ranked_documents as other
    on if(openings.a_text = '', compared_pairs.a_doc_id, compared_pairs.b_doc_id) = other.doc_id
where lines.title_key = other.title_key
