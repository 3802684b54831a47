"""Records how a build ended, for the command line and `neardup check`."""

import json
import os
import sys
from contextlib import suppress
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from boltons.fileutils import atomic_save
from duckdb import DuckDBPyConnection

from neardup_udfs.building import compiled, runtime, snapshot
from neardup_udfs.cluster import rows
from neardup_udfs.cluster.workers import Workers
from neardup_udfs.common.quoting import literal, quoted
from neardup_udfs.common.workspace import Workspace

# dbt's connection, from the plugin. No other can be opened while dbt holds the database.
connections: list[DuckDBPyConnection] = []


def report(workspace: Workspace, build: dict[str, Any], connection: DuckDBPyConnection) -> None:
    """Call what is installed under the entry point `neardup.reports`, as the app is."""
    try:
        with connection.cursor() as cursor:
            cursor.execute(f"use {quoted(build['catalog'], build['schema'])}")
            for writer in entry_points(group="neardup.reports"):
                writer.load()(cursor, build["failures"], workspace)
    except Exception as error:  # The run stands without its report.
        with suppress(OSError):
            (workspace.root / "report.html").unlink()  # An earlier run's would pass for this one's.
        print(f"neardup: The report could not be written: {error}. Try `neardup report`.", file=sys.stderr)


def _database(workspace: Workspace, catalog: str, connection: DuckDBPyConnection) -> str | None:
    """The file that holds the tables. One that would move with the workspace is named from there."""
    query = f"select path from duckdb_databases() where database_name = {literal(catalog)}"
    [(path,)] = connection.execute(query).fetchall()
    if not path:
        return None
    database, root = Path(path).resolve(), workspace.root.resolve()
    return os.path.relpath(database, root) if root.is_relative_to(database.parent) else str(database)


def finish(workspace: Workspace, graph: compiled.Graph, build: dict[str, Any], connection: DuckDBPyConnection) -> None:
    """Store the compiled models, where the tables are and what failed. A published build leaves a snapshot too."""
    workspace.cache.mkdir(parents=True, exist_ok=True)
    nodes = compiled.record(workspace.compiled, graph)
    if build["is_published"]:
        snapshot.write(workspace, nodes, connection)
    with atomic_save(str(workspace.last_build), overwrite_part=True) as file:
        file.write(json.dumps(build | {"database": _database(workspace, build["catalog"], connection)}).encode())


def release() -> None:
    """Stop the threads and workers of a build."""
    rows.use(Workers())
    runtime.close()
