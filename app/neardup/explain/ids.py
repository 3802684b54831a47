"""Finds what an id names, or the ids that are near it."""

from neardup.explain.terminal import printable
from neardup.tables import Tables
from neardup_udfs.common.errors import InputError

# The last build's items, and those of the last published run, which differ when that build failed.
_KNOWN = """
    select level, item_id from item_fates
    union all select level, dropped_id from merge_explanations
    union all select 'document', doc_id from kept_documents
    union all select 'chunk', chunk_id from kept_chunks
"""
_NEAR = f"""
    select item_id
    from (
        -- A made chunk's id is its document's and more, so it is offered only for what looks like one.
        select distinct item_id from ({_KNOWN})
        where level = 'document' or contains($1, '#') or not contains(item_id, '#')
    )
    where jaro_winkler_similarity(lower(item_id), lower($1)) >= 0.7 or contains(lower(item_id), lower($1))
    order by contains(lower(item_id), lower($1)) desc, jaro_winkler_similarity(lower(item_id), lower($1)) desc, item_id
    limit 5
"""


def level_of(tables: Tables, *item_ids: str) -> str:
    """Whether the ids name documents or chunks. An id that names both is taken for the document."""
    shared = {"document", "chunk"}
    for item_id in item_ids:
        shared &= _levels(tables, item_id)
    if not shared:
        names = " and ".join(map(printable, item_ids))
        raise InputError(f"Of {names}, one is a document and one a chunk. Give two documents or two chunks.")
    return "document" if "document" in shared else "chunk"


def _levels(tables: Tables, item_id: str) -> set[str]:
    # An argument that is not valid UTF-8 arrives with surrogates, which DuckDB refuses.
    item_id = item_id.encode(errors="replace").decode()
    if levels := {row["level"] for row in tables.rows(f"select level from ({_KNOWN}) where item_id = $1", item_id)}:
        return levels
    near = [printable(row["item_id"]) for row in tables.rows(_NEAR, item_id)]
    advice = f"Near ones: {', '.join(near)}" if near else "None is near it; the exports list them all."
    raise InputError(f"No document or chunk has the id {printable(item_id)}. {advice}")
