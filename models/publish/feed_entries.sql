with input_rows as not materialized (
    select * from {{ ref('neardup', 'input_rows') }}
),

parts as not materialized (
    select * from {{ ref('neardup', 'parts') }}
),

documents as not materialized (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
    where not is_reference
),

-- No input column can have this name, so it always means the whole row. As JSON, a vector is five times its size.
_nd_kept_chunks as (
    select {{ neardup.columns_but(['embedding']) }} from {{ ref('neardup', 'kept_chunks') }}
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

row_texts as not materialized (
    select
        _nd_row,
        to_json(struct_pack(*columns(lambda name: not starts_with(name, '_nd_')))) as part
    from (select _nd_doc_id as doc_id, {{ neardup.columns_but(['doc_id', 'embedding']) }} from input_rows)
),

kept_parts as not materialized (
    select parts.* from parts
    semi join documents on parts.doc_id = documents.doc_id
    anti join dropped on parts.doc_id = dropped.dropped_id and dropped.level = 'document'
),

document_parts as not materialized (
    select
        parts.doc_id,
        parts.part_number,
        parts.part_count,
        input_rows.part,
        md5_number(concat(parts.part_number, json_normalize(input_rows.part), vector_hashes.vector_hash)) as part_hash
    from row_texts as input_rows
    inner join kept_parts as parts on input_rows._nd_row = parts.input_row
    left join vector_hashes on parts.input_row = vector_hashes.input_row
),

joined_parts as (
    select
        doc_id,
        arg_min(part, part_number) as part,
        bit_xor(part_hash) as part_hash
    from document_parts
    where part_count > 1
    group by doc_id
),

document_rows as (
    select
        doc_id,
        cast(null as json) as joined_row,
        part_hash
    from document_parts
    where part_count = 1
    union all
    select
        joined_parts.doc_id,
        json_merge_patch(joined_parts.part, json_object(coalesce(settings.text_column_used, 'text'), documents.text)),
        joined_parts.part_hash
    from joined_parts
    inner join documents on joined_parts.doc_id = documents.doc_id
    cross join settings
),

-- DuckDB writes a bignum as text a hundred times sooner than a uhugeint.
kept_rows as (
    select
        'document' as level,
        doc_id as item_id,
        joined_row,
        left(md5(cast(cast(part_hash as bignum) as varchar)), 16) as row_hash
    from document_rows
    union all
    select
        'chunk' as level,
        _nd_kept_chunks.chunk_id as item_id,
        null as joined_row,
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

-- Before its first entry, an item was not kept.
entries as (
    select * from row_log
    union all by name
    select distinct
        level,
        item_id,
        0 as run_id
    from row_log
),

spans as (
    select
        * exclude (run_id),
        run_id as first_cursor,
        lead(run_id) over (partition by level, item_id order by run_id) - 1 as last_cursor
    from entries
),

changed as (
    select
        level,
        item_id,
        spans.first_cursor,
        spans.last_cursor,
        case
            when spans.row_hash is null then 'add'
            when kept_rows.row_hash is null then 'remove'
            else 'update'
        end as change,
        kept_rows.joined_row,
        kept_rows.row_hash
    from kept_rows
    full outer join spans using (level, item_id)
    where spans.row_hash is distinct from kept_rows.row_hash
)

select
    current_run.run_id,
    coalesce(changed.first_cursor, 0) as first_cursor,
    coalesce(changed.last_cursor, current_run.run_id - 1) as last_cursor,
    changed.level,
    changed.item_id,
    changed.change,
    changed.joined_row,
    changed.row_hash,
    if(changed.row_hash is null, null, coalesce(also_in.doc_ids, [])) as also_in,
    own_vectors.vector
from changed
left join also_in on changed.level = also_in.level and changed.item_id = also_in.kept_id
left join own_vectors
    on changed.item_id = own_vectors.chunk_id and changed.level = 'chunk' and changed.change != 'remove'
cross join current_run
