from pathlib import Path
from typing import Any

from neardup_udfs.publishing import publish
from neardup_udfs.workspace import Workspace


def _without_bulk(input_rows: Any, parts: Any, settings: Any) -> Any:
    """The input without its vectors, and without the texts that `documents` holds as they are."""
    [(text_column,)] = settings.select("text_column_used").fetchall()
    columns = []
    for name in input_rows.columns:
        quoted = _quoted(name)
        is_vector = name.lower() in ("embedding", "_nd_embedding")
        is_wanted = "false" if is_vector else "parts.part_count > 1" if name in (text_column, "_nd_text") else "true"
        columns.append(f"if({is_wanted}, staged.{quoted}, null) as {quoted}")
    joined = input_rows.set_alias("staged").join(parts.set_alias("parts"), "staged._nd_row = parts.input_row")
    return joined.select(", ".join(columns))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _kept_documents(input_rows: Any, dropped: Any) -> Any:
    """The input's own rows in their order, with the document's id if they have none."""
    columns = [_quoted(name) for name in input_rows.columns if not name.startswith("_nd_")]
    columns += [] if '"doc_id"' in map(str.lower, columns) else ["_nd_doc_id as doc_id"]
    gone = dropped.filter("level = 'document'").select("dropped_id as _nd_doc_id")
    kept = input_rows.filter("not _nd_is_reference").join(gone, "_nd_doc_id", how="anti")
    return kept.order("_nd_row").select(", ".join(columns))


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="table")
    settings = dbt.ref("neardup", "settings")
    [(folder, is_demo)] = settings.select("workspace, is_demo").fetchall()
    [(history_key,)] = dbt.ref("neardup", "staged_input").select("history_key").fetchall()
    [(run_id,)] = dbt.ref("neardup", "current_run").select("run_id").fetchall()
    references = dbt.ref("neardup", "documents").filter("is_reference").select("doc_id")
    kept_chunks = dbt.ref("neardup", "kept_chunks").join(references, "doc_id", how="anti")
    kept = {
        "kept_documents": _kept_documents(dbt.ref("neardup", "input_rows"), dbt.ref("neardup", "dropped")),
        "kept_chunks": kept_chunks.order("doc_id, ordinal, chunk_id"),
    }
    exports = {"dropped": dbt.ref("neardup", "dropped"), "changes": dbt.ref("neardup", "changes")}
    keepers = dbt.ref("neardup", "keepers").order("run_id, level desc, item_id")
    feed = dbt.ref("neardup", "change_feed").order("change = 'remove', level desc, item_id, first_cursor")
    state = {
        "runs": dbt.ref("neardup", "runs").filter(f"run_id = {run_id}"),
        "merge_log": dbt.ref("neardup", "merge_log").filter(f"run_id = {run_id}"),
        "row_log": feed.filter("last_cursor = run_id - 1").select("run_id, level, item_id, row_hash"),
        "keepers": keepers.filter(f"run_id = {run_id}").select("* exclude (run_id)"),
        "set_aside": keepers.filter(f"run_id < {run_id}"),
    }
    snapshot = {
        "settings": settings,
        "input_rows": _without_bulk(dbt.ref("neardup", "input_rows"), dbt.ref("neardup", "parts"), settings),
        "documents": dbt.ref("neardup", "documents"),
        "chunks": dbt.ref("neardup", "chunks"),
        "item_fates": dbt.ref("neardup", "item_fates").select(
            "level, item_id, if(level = 'document', text_hash, null) as text_hash, kept_since, group_id, canonical_id"
        ),
        "ranked_documents": dbt.ref("neardup", "ranked_documents").select("doc_id, keeper_rank"),
        "pure_boilerplate": dbt.ref("neardup", "passage_boilerplate").filter("is_pure").select("passage_id"),
        "document_signatures": dbt.ref("neardup", "document_signatures").select("text_hash, bands"),
        "text_signatures": dbt.ref("neardup", "text_signatures").select("text_hash, bands"),
        "vector_keys": dbt.ref("neardup", "text_vectors").select("text_hash, vector_key"),
        "document_decisions": dbt.ref("neardup", "document_decisions").filter("decision != 'distinct'"),
        "oversized_texts": dbt.ref("neardup", "oversized_texts"),
        "boilerplate_lines": dbt.ref("neardup", "boilerplate_lines"),
        "thresholds": dbt.ref("neardup", "thresholds"),
        "edit_kinds": dbt.ref("neardup", "edit_kinds"),
        "overrides": dbt.ref("neardup", "overrides"),
        "search_floor": dbt.ref("neardup", "search_floor"),
        "screen_fit": dbt.ref("neardup", "screen_fit"),
        "label_passages": dbt.ref("neardup", "label_passages").limit(0),
        "label_candidates": dbt.ref("neardup", "label_candidates").limit(0),
    }
    files = {"kept": kept, "exports": exports, "state": state, "feed": feed, "snapshot": snapshot}
    return publish(Workspace(Path(folder)), is_demo=is_demo, history_key=history_key, **files)
