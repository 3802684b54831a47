from pathlib import Path
from typing import Any

from neardup_udfs.publishing import publish
from neardup_udfs.workspace import Workspace


def _without_bulk(input_rows: Any, parts: Any, settings: Any) -> Any:
    """The input without its vectors, and without the texts that `documents` holds as they are."""
    [(text_column,)] = settings.select("text_column_used").fetchall()
    columns = []
    for name in input_rows.columns:
        quoted = '"' + name.replace('"', '""') + '"'
        is_vector = name.lower() in ("embedding", "_nd_embedding")
        is_wanted = "false" if is_vector else "parts.part_count > 1" if name in (text_column, "_nd_text") else "true"
        columns.append(f"if({is_wanted}, staged.{quoted}, null) as {quoted}")
    joined = input_rows.set_alias("staged").join(parts.set_alias("parts"), "staged._nd_row = parts.input_row")
    return joined.select(", ".join(columns))


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="table")
    settings = dbt.ref("neardup", "settings")
    [(folder, is_demo)] = settings.select("workspace, is_demo").fetchall()
    kept = {
        "kept_documents": dbt.ref("neardup", "exported_documents"),
        "kept_chunks": dbt.ref("neardup", "exported_chunks"),
    }
    exports = {"dropped": dbt.ref("neardup", "dropped"), "changes": dbt.ref("neardup", "changes")}
    state = {
        "merge_log": dbt.ref("neardup", "merge_log"),
        "keepers": dbt.ref("neardup", "keepers"),
        "runs": dbt.ref("neardup", "runs"),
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
    return publish(Workspace(Path(folder)), is_demo=is_demo, kept=kept, exports=exports, state=state, snapshot=snapshot)
