"""Records how a dbt invocation ended, for the command line and `neardup check`, and has its report written."""

import json
import os
import sys
from contextlib import suppress
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from boltons.fileutils import atomic_save
from duckdb import DuckDBPyConnection

from neardup_udfs.building import compiled, snapshot
from neardup_udfs.common.workspace import Workspace
from neardup_udfs.state import publishing

# dbt's connection, from the plugin. No other can be opened while dbt holds the database.
connections: list[DuckDBPyConnection] = []


def _write(path: Path, content: Any) -> None:
    with atomic_save(str(path), overwrite_part=True) as file:
        file.write(json.dumps(content).encode())


def _report(workspace: Workspace, build: dict[str, Any]) -> None:
    """Call what is installed under the entry point `neardup.reports`, as the app is."""
    try:
        with connections[0].cursor() as cursor:
            catalog, schema = (build[part].replace('"', '""') for part in ("catalog", "schema"))
            cursor.execute(f'use "{catalog}"."{schema}"')
            for report in entry_points(group="neardup.reports"):
                report.load()(cursor, build["failures"], workspace)
    except Exception as error:  # The run stands without its report.
        with suppress(OSError):
            (workspace.root / "report.html").unlink()  # An earlier run's would pass for this one's.
        print(f"neardup: The report could not be written: {error}. Try `neardup report`.", file=sys.stderr)


def _database(workspace: Workspace, catalog: str) -> str | None:
    """The file that holds the tables. One that would move with the workspace is named from there."""
    with connections[0].cursor() as cursor:
        [(path,)] = cursor.execute("select path from duckdb_databases() where database_name = ?", [catalog]).fetchall()
    if not path:
        return None
    database, root = Path(path).resolve(), workspace.root.resolve()
    return os.path.relpath(database, root) if root.is_relative_to(database.parent) else str(database)


def record(workspace: Workspace, graph: dict[str, Any], *, is_published: bool) -> Path:
    """Store the compiled models and, after a published run, the snapshot for `neardup check`."""
    workspace.cache.mkdir(parents=True, exist_ok=True)
    nodes = compiled.record(workspace.compiled, graph)
    if is_published:
        with connections[0].cursor() as cursor:
            snapshot.write(workspace, nodes, cursor)
    return workspace.compiled


def finish(workspace: Workspace, build: dict[str, Any], *, is_last_step: bool) -> Path:
    """Store where the tables are and what failed."""
    workspace.cache.mkdir(parents=True, exist_ok=True)
    _write(workspace.last_build, build | {"database": _database(workspace, build["catalog"])})
    if build["includes_gate"]:
        _report(workspace, build)
    # The command line has more to do before its run has ended.
    if build["is_published"] and is_last_step:
        publishing.acknowledge(workspace)
    return workspace.last_build
