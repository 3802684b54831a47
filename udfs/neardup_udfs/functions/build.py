"""UDFs that open and close a build, and read the small files that settings name."""

import glob
import json
from pathlib import Path
from typing import Any

import pyarrow as pa

from neardup_udfs import finishing, inputs, preparation, runtime
from neardup_udfs.errors import InputError
from neardup_udfs.functions.registry import udf
from neardup_udfs.settings import KINDS

_COLUMNS = {name: kind.sql_type for name, kind in KINDS.items()} | preparation.DERIVED


@udf("varchar", "varchar", returns="struct({})".format(", ".join(f'"{n}" {t}' for n, t in _COLUMNS.items())))
def prepare(version: pa.ChunkedArray, values: pa.ChunkedArray) -> list[Any]:
    """Start a run, and give its settings."""
    runtime.close()
    return [preparation.prepare(version[0].as_py(), json.loads(values[0].as_py()))]


@udf("varchar", returns="varchar")
def finish(build: pa.ChunkedArray) -> list[str]:
    """End a dbt invocation, and give the path of its record."""
    runtime.close()
    return [str(finishing.finish(json.loads(build[0].as_py())))]


@udf("varchar", returns="struct(absolute varchar, pattern varchar)")
def locate(folder: pa.ChunkedArray) -> list[Any]:
    """A workspace's absolute path, plain and as DuckDB's file readers need it. Its cache folder then exists."""
    root = Path(folder[0].as_py()).absolute()
    (root / "cache").mkdir(parents=True, exist_ok=True)
    return [(str(root), glob.escape(str(root)))]


@udf("varchar", "varchar[]", returns="varchar[][]")
def read_table(path: pa.ChunkedArray, columns: pa.ChunkedArray) -> list[Any]:
    """The named columns of a table file, row by row. A plain text file is one column, with a row for each line."""
    file, names = Path(path[0].as_py()), columns[0].as_py()
    if len(names) == 1 and file.suffix.lower() in (".txt", ".md") and file.is_file():
        return [
            [[line] for line in file.read_text(encoding="utf-8-sig", errors="replace").splitlines() if line.strip()]
        ]
    if missing := [name for name in names if name not in inputs.read_header(file, names)]:
        raise InputError(f"{file} has no column {missing[0]}. It needs {', '.join(names)}.")
    return [[[row[name] for name in names] for _, row in inputs.read_table(file, names)]]
