"""The SQL that follows the model `staged_input`, in dbt's hook and in the runner alike."""

import json
from collections.abc import Mapping
from typing import Any

from neardup_udfs.building.compiled import literal, quoted

_LIMITS = {"threads": "threads", "memory_limit": "memory_limit", "spill_limit": "max_temp_directory_size"}


def after_staging(staged: Mapping[str, Any], schema: list[str], sources: Mapping[str, Mapping[str, Any]]) -> str:
    """Make each source a view of its files, tell a schema's models which column holds the text, and limit DuckDB.

    `staged` is the row of `staged_input`. A source has its `table`, and the types of its `columns`.
    """
    text_column = literal(staged["text_column"] or "text")
    statements = [f"create or replace macro {quoted(*schema)}.input_text_column() as {text_column}"]
    for name, paths in json.loads(staged["source_files"]).items():
        if name in sources:
            files = f"[{', '.join(map(literal, paths))}], hive_partitioning = false"
            types = ", ".join(
                f"{literal(column)}: {literal(kind)}" for column, kind in sources[name]["columns"].items()
            )
            options = f"format = 'newline_delimited', maximum_object_size = 268435456, columns = {{{types}}}"
            reader = f"read_parquet({files})" if name == "input" else f"read_json({files}, {options})"
            statements.append(f"create or replace view {quoted(*sources[name]['table'])} as from {reader}")
    values = json.loads(staged["setting_values"])
    statements += [f"set {option} = {literal(values[name])}" for name, option in _LIMITS.items() if values[name]]
    return ";\n".join(statements)
