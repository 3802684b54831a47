from pathlib import Path
from typing import Any

from neardup_udfs.common.workspace import Workspace
from neardup_udfs.state.publishing import exported_rows, publish


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="table")
    settings = dbt.ref("neardup", "settings")
    [(folder, is_demo)] = settings.select("workspace, is_demo").fetchall()
    [(history_key,)] = dbt.ref("neardup", "staged_input").select("history_key").fetchall()
    [(run_id,)] = dbt.ref("neardup", "current_run").select("run_id").fetchall()
    documents = exported_rows(dbt.ref("neardup", "input_rows"), dbt.ref("neardup", "dropped"))
    has_ids = "doc_id" in map(str.lower, documents.columns)
    references = dbt.ref("neardup", "documents").filter("is_reference").select("doc_id")
    chunks = dbt.ref("neardup", "kept_chunks").join(references, "doc_id", "anti")
    kept = {
        "kept_documents": documents.select("* exclude (_nd_doc_id)" if has_ids else "* rename (_nd_doc_id as doc_id)"),
        "kept_chunks": chunks.order("doc_id, ordinal, chunk_id"),
    }
    exports = {
        "dropped": dbt.ref("neardup", "dropped").order("level desc, dropped_id"),
        "changes": dbt.ref("neardup", "changes").order("level desc, item_id"),
    }
    keepers = dbt.ref("neardup", "keepers").order("run_id, level desc, item_id")
    # A short document and its one chunk are neighbours in this order, so their text takes room once.
    feed = dbt.ref("neardup", "change_feed").order("change = 'remove', item_id, level desc, first_cursor")
    entries = dbt.ref("neardup", "feed_entries").order("change = 'remove', level desc, item_id")
    state = {
        "runs": dbt.ref("neardup", "runs").filter(f"run_id = {run_id}"),
        "merge_log": dbt.ref("neardup", "merge_log").filter(f"run_id = {run_id}").order("level desc, dropped_id"),
        "row_log": entries.filter("last_cursor = run_id - 1").select("run_id, level, item_id, row_hash"),
        "keepers": keepers.filter(f"run_id = {run_id}").select("* exclude (run_id)"),
        "set_aside": keepers.filter(f"run_id < {run_id}"),
    }
    files = {"kept": kept, "exports": exports, "state": state, "feed": feed}
    return publish(Workspace(Path(folder)), is_demo=is_demo, history_key=history_key, **files)
