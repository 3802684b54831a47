"""The SQL that follows the model `staged_input`, in dbt's hook and in the runner alike."""

import json
from collections.abc import Mapping
from typing import Any

from neardup_udfs.common.quoting import literal, quoted

_LIMITS = {"threads": "threads", "memory_limit": "memory_limit", "spill_limit": "max_temp_directory_size"}


def input_rows(files: str, text_column: str | None) -> str:
    """The staged rows, whose file leaves `_nd_text` out where the input's own text column has it."""
    own = f"cast({quoted(text_column)} as varchar)" if text_column else "null"
    return f"select * replace (coalesce(_nd_text, {own}) as _nd_text) from read_parquet({files})"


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
            rows = (
                input_rows(files, staged["text_column"]) if name == "input" else f"from read_json({files}, {options})"
            )
            statements.append(f"create or replace view {quoted(*sources[name]['table'])} as {rows}")
    values = json.loads(staged["setting_values"])
    statements += [f"set {option} = {literal(values[name])}" for name, option in _LIMITS.items() if values[name]]
    return ";\n".join(statements)
