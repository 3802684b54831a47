with input_rows as (
    select * from {{ ref('neardup', 'input_rows') }}
),

documents as (
    select * from {{ ref('neardup', 'documents') }}
    where not is_reference
),

_nd_kept_chunks as (
    select * from {{ ref('neardup', 'kept_chunks') }}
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

document_parts as (
    select
        _nd_doc_id as doc_id,
        _nd_row as place,
        to_json(struct_pack(
            doc_id := _nd_doc_id
            {%- for name in neardup.input_column_names() if name | lower != 'doc_id' %},
                {{ neardup.identifier(name) }}
            {%- endfor %}
        )) as part
    from input_rows
    anti join dropped on input_rows._nd_doc_id = dropped.dropped_id and dropped.level = 'document'
),

kept_documents as (
    select
        doc_id,
        list(part order by place) as parts
    from document_parts
    group by doc_id
),

kept_rows as (
    select
        'document' as level,
        documents.doc_id as item_id,
        kept_documents.parts,
        if(
            len(parts) = 1, parts[1], json_merge_patch(parts[1], json_object(settings.text_column_used, documents.text))
        ) as row
    from kept_documents
    inner join documents on kept_documents.doc_id = documents.doc_id
    cross join settings
    union all
    select
        'chunk' as level,
        _nd_kept_chunks.chunk_id as item_id,
        [to_json(_nd_kept_chunks)] as parts,
        to_json(_nd_kept_chunks) as row
    from _nd_kept_chunks
    semi join documents on _nd_kept_chunks.doc_id = documents.doc_id
),

hashed as (
    select
        * exclude (parts),
        left(md5(array_to_string(
            list_transform(parts, lambda part: json_normalize(json_merge_patch('{}', part))), ''
        )), 16) as row_hash
    from kept_rows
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
    select level, item_id, run_id, row_hash from row_log
    union
    select level, item_id, 0 as run_id, null as row_hash from row_log
    union
    select level, item_id, 0 as run_id, null as row_hash from hashed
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
    case when spans.row_hash is null then 'add' when hashed.row_hash is null then 'remove' else 'update' end as change,
    hashed.row,
    hashed.row_hash,
    if(hashed.row is null, null, coalesce(also_in.doc_ids, [])) as also_in,
    own_vectors.vector
from spans
left join hashed on spans.level = hashed.level and spans.item_id = hashed.item_id
left join also_in on hashed.level = also_in.level and hashed.item_id = also_in.kept_id
left join own_vectors on hashed.item_id = own_vectors.chunk_id and hashed.level = 'chunk'
where spans.row_hash is distinct from hashed.row_hash
