"""UDFs that open and close a build, and read the small files that settings name."""

import json
from pathlib import Path
from typing import Any

import pyarrow as pa

from neardup_udfs import inputs
from neardup_udfs.building import builds, finishing, preparation, runtime
from neardup_udfs.cluster import rows
from neardup_udfs.cluster.workers import Workers
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.settings import KINDS
from neardup_udfs.functions.registry import udf

_COLUMNS = {name: kind.sql_type for name, kind in KINDS.items()} | preparation.DERIVED
_BUILD = "struct(node varchar, build_key varchar, invocation bigint, is_built boolean, refusal varchar)"


def _struct(columns: dict[str, str]) -> str:
    return "struct({})".format(", ".join(f'"{name}" {kind}' for name, kind in columns.items()))


def _parsed(column: pa.ChunkedArray) -> Any:
    return json.loads(column[0].as_py() or "null")


@udf("varchar", "varchar", "varchar", returns=f"{_BUILD}[]")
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


@udf("varchar", returns="varchar")
def record(built: pa.ChunkedArray) -> list[str]:
    """Store what a dbt invocation compiled, and give the path."""
    rows.use(Workers())
    given = _parsed(built)
    workspace = preparation.workspace_of(given["request"])
    return [str(finishing.record(workspace, given["nodes"], is_published=given["is_published"]))]


@udf("varchar", returns="varchar")
def finish(build: pa.ChunkedArray) -> list[str]:
    """End a dbt invocation, and give the path of its record."""
    runtime.close()
    outcome = _parsed(build)
    request = outcome.pop("request")
    return [str(finishing.finish(preparation.workspace_of(request), outcome, is_last_step=bool(request["target"])))]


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
