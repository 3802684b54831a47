with feed_entries as not materialized (
    select * from {{ ref('neardup', 'feed_entries') }}
),

-- No input column can have these names, so each always means the whole row. As JSON, a vector is five times its size.
_nd_kept_documents as (
    select {{ neardup.columns_but(['embedding']) }} from {{ ref('neardup', 'kept_documents') }}
),

_nd_kept_chunks as (
    select {{ neardup.columns_but(['embedding']) }} from {{ ref('neardup', 'kept_chunks') }}
),

with_rows as (
    select
        feed_entries.*,
        to_json(_nd_kept_documents) as kept_row
    from _nd_kept_documents
    inner join feed_entries on _nd_kept_documents.doc_id = feed_entries.item_id and feed_entries.level = 'document'
    where feed_entries.change != 'remove' and feed_entries.joined_row is null
    union all
    select
        feed_entries.*,
        to_json(_nd_kept_chunks) as kept_row
    from _nd_kept_chunks
    inner join feed_entries on _nd_kept_chunks.chunk_id = feed_entries.item_id and feed_entries.level = 'chunk'
    where feed_entries.change != 'remove'
    union all
    select
        *,
        joined_row as kept_row
    from feed_entries
    where change = 'remove' or joined_row is not null
)

select
    run_id,
    first_cursor,
    last_cursor,
    level,
    item_id,
    change,
    kept_row as "row", -- noqa: RF06
    row_hash,
    also_in,
    vector
from with_rows
