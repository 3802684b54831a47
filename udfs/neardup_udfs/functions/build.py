"""UDFs that open and close a build, and read the small files that settings name."""

import json
from pathlib import Path
from typing import Any

import pyarrow as pa

from neardup_udfs import inputs
from neardup_udfs.building import builds, compiled, finishing, preparation, runtime, statements
from neardup_udfs.cluster import rows
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.settings import KINDS
from neardup_udfs.functions.registry import runtime_of, udf
from neardup_udfs.state import publishing

_COLUMNS = {name: kind.sql_type for name, kind in KINDS.items()} | preparation.DERIVED


def _struct(columns: dict[str, str]) -> str:
    return "struct({})".format(", ".join(f'"{name}" {kind}' for name, kind in columns.items()))


def _parsed(column: pa.ChunkedArray) -> Any:
    return json.loads(column[0].as_py() or "null")


@udf("varchar", "varchar", "varchar", returns=f"{builds.ROW}[]")
def plan_build(invocation: pa.ChunkedArray, earlier: pa.ChunkedArray, staged: pa.ChunkedArray) -> list[Any]:
    """The rows of `builds` as a dbt invocation starts, from its earlier rows and the last `staged_input`."""
    given, last = _parsed(invocation), _parsed(staged)
    request = given["request"]
    values = preparation.comparable_settings(request)
    graph = builds.Invocation.of(given["nodes"], given["selected"], [values, given["vars"]])
    then = json.loads(last["setting_values"]) if last else values
    changed = [name for name, value in values.items() if value != then.get(name)]
    return [builds.plan(graph, _parsed(earlier) or [], lambda: preparation.changes_since(last, request), changed)]


@udf("varchar", returns="varchar")
def open_cache(request: pa.ChunkedArray) -> list[str]:
    """The absolute path of the workspace's cache folder, which then exists."""
    cache = preparation.workspace_of(_parsed(request)).cache
    cache.mkdir(parents=True, exist_ok=True)
    return [str(cache)]


@udf("varchar", returns=_struct(preparation.STAGED))
def stage(request: pa.ChunkedArray) -> list[Any]:
    """Start a run: open the state and read the input."""
    runtime.close()
    return [preparation.stage(_parsed(request))]


@udf("varchar", returns=_struct(_COLUMNS))
def prepare(staged: pa.ChunkedArray) -> list[Any]:
    """A run's settings."""
    values = preparation.prepare(_parsed(staged))
    rows.use(preparation.workers_of(values))
    return [values]


@udf("varchar", "varchar", returns="varchar")
def after_staging(staged: pa.ChunkedArray, places: pa.ChunkedArray) -> list[str]:
    """The SQL that defines the sources and limits DuckDB."""
    return [statements.after_staging(_parsed(staged), **_parsed(places))]


@udf("varchar", returns="bigint")
def texts_embedded(config: pa.ChunkedArray) -> list[int]:
    """How many texts this run has put through the model. Those found in the cache do not count."""
    return [runtime_of(config).embedded] * len(config)


@udf("varchar", returns="boolean")
def finish(ended: pa.ChunkedArray) -> list[bool]:
    """End a dbt invocation. One that took no step from the input or to the gate has only its compiled models stored."""
    finishing.release()
    given = _parsed(ended)
    workspace, build = preparation.workspace_of(given["request"]), given["build"]
    if not given["is_run"]:
        workspace.cache.mkdir(parents=True, exist_ok=True)
        compiled.record(workspace.compiled, given["graph"])
        return [False]
    with finishing.connections[0].cursor() as cursor:
        finishing.finish(workspace, given["graph"], build, cursor)
        if given["includes_gate"]:
            finishing.report(workspace, build, cursor)
    if build["is_published"]:
        publishing.acknowledge(workspace)
    return [True]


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
