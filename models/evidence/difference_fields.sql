{{ config(materialized='ephemeral') }}

with compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

alignments as (
    select * from {{ ref('neardup', 'alignments') }}
),

records as (
    select
        doc_id,
        text
    from {{ ref('neardup', 'documents') }}
    where starts_with(text, '‣ ')
),

chunks as (
    select * from {{ ref('neardup', 'chunk_places') }}
),

listed as (
    select
        pairs.a_chunk,
        pairs.b_chunk,
        pairs.a_doc_id,
        pairs.b_doc_id,
        generate_subscripts(alignments.alignment.differences, 1) as difference_number,
        unnest(alignments.alignment.differences) as difference
    from compared_pairs as pairs
    semi join records on pairs.a_doc_id = records.doc_id
    inner join alignments on pairs.diff_key = alignments.diff_key
    where pairs.level != 'label'
),

-- A difference is in the last field that starts before its end, on the side that has more of it.
ends as (
    select
        a_chunk,
        b_chunk,
        difference_number,
        length(listed.difference.a_text) >= length(listed.difference.b_text) as is_in_a,
        if(is_in_a, a_doc_id, b_doc_id) as doc_id,
        if(is_in_a, a_chunk, b_chunk) as chunk_id,
        if(is_in_a, listed.difference.a_start, listed.difference.b_start)
        + greatest(length(listed.difference.a_text), length(listed.difference.b_text)) as reach
    from listed
    where listed.difference.kind != 'rewritten'
)

select
    ends.a_chunk,
    ends.b_chunk,
    ends.difference_number,
    -- Two more characters end a name, where the names are what differs.
    regexp_extract_all(
        left(records.text, coalesce(chunks.first_character, 1) + ends.reach + 1), '(?:^|\n\n)‣ ([^\n:]+): ', 1
    )[-1] as field
from ends
inner join records on ends.doc_id = records.doc_id
left join chunks on ends.chunk_id = chunks.chunk_id
