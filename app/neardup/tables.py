"""Reads the tables of a workspace's last build."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import duckdb

from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import DATABASE_NAME, Workspace, connect


@dataclass(frozen=True)
class Tables:
    """An open database in which neardup's tables need no schema. `failures` are the last build's failed nodes."""

    connection: duckdb.DuckDBPyConnection
    failures: list[dict[str, Any]]

    def rows(self, sql: str, *parameters: Any) -> list[dict[str, Any]]:
        """The rows of a query."""
        return list(self.connection.sql(sql, params=parameters or None).to_arrow_table().to_pylist())

    def row(self, sql: str, *parameters: Any) -> dict[str, Any]:
        """The one row of a query."""
        [only] = self.rows(sql, *parameters)
        return only

    def has(self, table: str) -> bool:
        """Whether a table was ever built."""
        sql = "select 1 from information_schema.tables where table_name = ? and table_schema = current_schema()"
        return bool(self.rows(sql, table))

    def require(self, table: str) -> None:
        """Refuse to go on without a table."""
        if not self.has(table):
            raise InputError(f"No run in this workspace got as far as {table}. Finish a `neardup run` first.")


def last_build(workspace: Workspace) -> dict[str, Any]:
    """What the last dbt invocation recorded, or nothing."""
    try:
        return dict(json.loads(workspace.last_build.read_text(encoding="utf-8")))
    except (OSError, ValueError):
        return {}


@contextmanager
def open_tables(workspace: Workspace) -> Iterator[Tables]:
    """Open the database for reading. Keep this short, because a build cannot start meanwhile."""
    workspace.check_format()
    build = last_build(workspace)
    # A dbt project that uses neardup as a package may keep its database elsewhere.
    database = workspace.root / (build.get("database") or DATABASE_NAME)
    if not database.exists():
        raise InputError(
            f"{workspace.root} holds no run. Run `neardup run INPUT` first, or name the workspace with -w."
        )
    with connect(database, read_only=True) as connection:
        connection.execute('use "{}"'.format(build.get("schema", "main").replace('"', '""')))
        yield Tables(connection, build.get("failures", []))


def overtaken_run(tables: Tables) -> int | None:
    """The last published run, if a later build began and published nothing."""
    state = tables.row(
        "select max(run_id) as run_id, max(run_id) <= (select max(run_id) from stored_runs) as is_overtaken from runs"
    )
    return state["run_id"] if state["is_overtaken"] else None
