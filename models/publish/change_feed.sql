with input_rows as not materialized (
    select * from {{ ref('neardup', 'input_rows') }}
),

parts as (
    select * from {{ ref('neardup', 'parts') }}
),

documents as not materialized (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
    where not is_reference
),

-- No input column can have this name, so it always means the whole row. As JSON, a vector is five times its size.
_nd_kept_chunks as (
    select columns(lambda name: lower(name) != 'embedding') from {{ ref('neardup', 'kept_chunks') }}
),

dropped as (
    select * from {{ ref('neardup', 'dropped') }}
),

also_in as (
    select
        level,
        kept_id,
        list(doc_id order by doc_id) as doc_ids
    from {{ ref('neardup', 'also_in') }}
    group by level, kept_id
),

current_run as (
    select * from {{ ref('neardup', 'current_run') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

row_log as (
    select * from {{ source('neardup', 'row_log') }}
),

vector_hashes as materialized (
    select
        _nd_row as input_row,
        _nd_chunk_id as chunk_id,
        hash(_nd_embedding) as vector_hash
    from input_rows
    where _nd_embedding is not null
),

row_texts as (
    select
        _nd_row,
        to_json(struct_pack(*columns(lambda name: not starts_with(name, '_nd_')))) as part
    from (select _nd_doc_id as doc_id, {{ neardup.columns_but(['doc_id', 'embedding']) }} from input_rows)
),

document_parts as (
    select
        vector_hashes.vector_hash,
        parts.doc_id,
        parts.part_number,
        parts.part_count,
        input_rows.part
    from parts
    inner join row_texts as input_rows on parts.input_row = input_rows._nd_row
    left join vector_hashes on parts.input_row = vector_hashes.input_row
    anti join dropped on parts.doc_id = dropped.dropped_id and dropped.level = 'document'
),

-- DuckDB writes a bignum as text a hundred times sooner than a uhugeint.
document_hashes as (
    select
        doc_id,
        md5(cast(
            cast(bit_xor(md5_number(concat(part_number, json_normalize(part), vector_hash))) as bignum) as varchar
        )) as row_hash
    from document_parts
    group by doc_id
),

kept_rows as (
    select
        'document' as level,
        documents.doc_id as item_id,
        if(
            document_parts.part_count = 1,
            document_parts.part,
            json_merge_patch(
                document_parts.part, json_object(coalesce(settings.text_column_used, 'text'), documents.text)
            )
        ) as kept_row,
        left(document_hashes.row_hash, 16) as row_hash
    from document_parts
    inner join documents on document_parts.doc_id = documents.doc_id
    inner join document_hashes on document_parts.doc_id = document_hashes.doc_id
    cross join settings
    where document_parts.part_number = 1
    union all
    select
        'chunk' as level,
        _nd_kept_chunks.chunk_id as item_id,
        to_json(_nd_kept_chunks) as kept_row,
        left(md5(concat(json_normalize(to_json(_nd_kept_chunks)), vector_hashes.vector_hash)), 16) as row_hash
    from _nd_kept_chunks
    left join vector_hashes on _nd_kept_chunks.chunk_id = vector_hashes.chunk_id
    semi join documents on _nd_kept_chunks.doc_id = documents.doc_id
),

own_vectors as (
    select
        _nd_chunk_id as chunk_id,
        _nd_embedding as vector
    from input_rows
    where {{ neardup.is_usable_vector('_nd_embedding') }}
),

items as (
    select
        level,
        item_id
    from row_log
    union
    select
        level,
        item_id
    from kept_rows
),

-- Before its first entry, an item was not kept.
entries as (
    select * from row_log
    union all by name
    select
        *,
        0 as run_id
    from items
),

spans as (
    select
        entries.* exclude (run_id),
        current_run.run_id,
        entries.run_id as first_cursor,
        lead(entries.run_id, 1, current_run.run_id) over (partition by level, item_id order by entries.run_id) - 1
            as last_cursor
    from entries
    cross join current_run
)

select
    spans.run_id,
    spans.first_cursor,
    spans.last_cursor,
    spans.level,
    spans.item_id,
    case
        when spans.row_hash is null then 'add'
        when kept_rows.row_hash is null then 'remove'
        else 'update'
    end as change,
    kept_rows.kept_row as "row", -- noqa: RF06
    kept_rows.row_hash,
    if(kept_rows.row_hash is null, null, coalesce(also_in.doc_ids, [])) as also_in,
    own_vectors.vector
from spans
left join kept_rows on spans.level = kept_rows.level and spans.item_id = kept_rows.item_id
left join also_in on kept_rows.level = also_in.level and kept_rows.item_id = also_in.kept_id
left join own_vectors on kept_rows.item_id = own_vectors.chunk_id and kept_rows.level = 'chunk'
where spans.row_hash is distinct from kept_rows.row_hash
