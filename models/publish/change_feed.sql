with feed_entries as (
    select * from {{ ref('neardup', 'feed_entries') }}
),

-- No input column can have these names, so each always means the whole row. As JSON, a vector is five times its size.
_nd_kept_documents as (
    select {{ neardup.columns_but(['embedding']) }} from {{ ref('neardup', 'kept_documents') }}
),

_nd_kept_chunks as (
    select {{ neardup.columns_but(['embedding']) }} from {{ ref('neardup', 'kept_chunks') }}
),

kept_rows as (
    select
        'document' as level,
        doc_id as item_id,
        to_json(_nd_kept_documents) as kept_row
    from _nd_kept_documents
    union all
    select
        'chunk' as level,
        chunk_id as item_id,
        to_json(_nd_kept_chunks) as kept_row
    from _nd_kept_chunks
)

-- A join for each level would hold both kinds of rows in memory at once.
select
    feed_entries.run_id,
    feed_entries.first_cursor,
    feed_entries.last_cursor,
    feed_entries.level,
    feed_entries.item_id,
    feed_entries.change,
    coalesce(feed_entries.joined_row, kept_rows.kept_row) as "row", -- noqa: RF06
    feed_entries.row_hash,
    feed_entries.also_in,
    feed_entries.vector
from feed_entries
left join kept_rows
    on
        feed_entries.level = kept_rows.level
        and if(feed_entries.change != 'remove' and feed_entries.joined_row is null, feed_entries.item_id, null)
        = kept_rows.item_id
