with input_rows as not materialized (
    select
        _nd_has_id as has_id,
        {{ neardup.columns_but(neardup.document_column_names() + ['embedding']) }}
    from {{ ref('neardup', 'input_rows') }}
),

parts as (
    select * from {{ ref('neardup', 'parts') }}
),

joined_parts as (
    select
        parts.doc_id,
        string_agg(input_rows._nd_text, chr(10) || chr(10) order by parts.part_number) as text,
        string_agg(distinct input_rows._nd_other_columns, chr(10) || chr(10) order by input_rows._nd_other_columns)
            as other_columns,
        bool_or(parts.chunk_id is null) as needs_chunking
    from parts
    inner join input_rows on parts.input_row = input_rows._nd_row
    where parts.part_count > 1
    group by parts.doc_id
)

select
    parts.doc_id,
    input_rows._nd_title as title,
    input_rows._nd_source as source,
    coalesce(input_rows._nd_family, input_rows._nd_source, '') as family,
    input_rows._nd_scope as scope,
    input_rows._nd_created_at as created_at,
    input_rows._nd_priority as priority,
    input_rows._nd_batch_id as batch_id,
    parts.ordinal,
    input_rows._nd_is_reference as is_reference,
    coalesce(joined_parts.needs_chunking, parts.chunk_id is null) as needs_chunking,
    {{ neardup.own_columns('input_rows') }},
    coalesce(joined_parts.other_columns, input_rows._nd_other_columns) as other_columns,
    coalesce(joined_parts.text, input_rows._nd_text) as text,
    {{ neardup.text_hash('coalesce(joined_parts.text, input_rows._nd_text)') }} as text_hash
from parts
inner join input_rows on parts.input_row = input_rows._nd_row
left join joined_parts on parts.doc_id = joined_parts.doc_id
where parts.part_number = 1
