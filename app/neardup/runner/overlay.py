"""A workspace's last build in memory, with some nodes replaced, and what follows from them built again."""

import json
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from neardup.tables import last_build, open_tables
from neardup_udfs import functions
from neardup_udfs.building import compiled, runtime
from neardup_udfs.building.compiled import Node, reachable
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.quoting import literal, quoted
from neardup_udfs.common.workspace import Workspace

_BUILT = "last build"


class ModelError(InputError):
    """A model fails on what it was given."""


class Overlay(AbstractContextManager["Overlay"]):
    """It writes nothing. It holds the database open for reading until `detach`, and no build can start meanwhile.

    with Overlay(workspace) as overlay:
        old = overlay.before("item_fates")
        overlay.replace("source.neardup.neardup.labels", rows)
        overlay.connection.sql(f"from {overlay.after('item_fates')} except from {old}")
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._built_at = last_build(workspace) and workspace.last_build.stat().st_mtime_ns
        self.connection = duckdb.connect(config={"temp_directory": ""})
        self._is_attached = False
        self._attach()
        self.nodes = compiled.load_if_sound(workspace.compiled)
        # An ephemeral model that reads the last build of its own reader would be a cycle of views.
        for node in (node for node in self.nodes.values() if node.is_ephemeral and node.code):
            node.code = compiled.as_first_build(node.code or "")
        if not self.nodes:
            self.connection.close()
            raise InputError(f"{workspace.compiled} is missing or damaged. Run `neardup run` again.")
        functions.register(self.connection)
        compiled.make_schemas(self.connection, self.nodes.values())
        listed = "select table_schema, table_name, table_type from information_schema.tables where table_catalog = ?"
        self._stored = {row[:2]: row[2] for row in self.connection.execute(listed, [_BUILT]).fetchall()}
        self._kinds: dict[str, str] = {}
        self._replaced: set[str] = set()
        self._current: set[str] = set()
        self._copied: set[str] = set()

        [self.settings] = self.connection.sql(f"from {self.before('settings')}").to_arrow_table().to_pylist()
        here = {"workspace": str(workspace.root), "read_only": True, "time_budget": None, "ray_address": None}
        self.change_settings({"config": json.dumps(json.loads(self.settings["config"]) | here)})

    def before(self, name: str) -> str:
        """A table of a node's rows as the last build left them. Ask for a view's before you replace anything."""
        self._attach()
        node, copy = self.nodes[name], quoted(f"old {name}")
        if self._stored.get((node.table[1], node.table[2])) == "BASE TABLE":
            return quoted(_BUILT, *node.table[1:])
        if name not in self._copied:
            if self._replaced:
                raise RuntimeError(f"{name} has no table, and its parents may have been replaced.")
            self.connection.execute(f"create temp table {copy} as from {self.after(name)}")
            self._copied.add(name)
        return copy

    def after(self, name: str) -> str:
        """A node's relation, built again if it rests on something that was replaced. Raises `ModelError`."""
        self._attach()
        changed: set[str] = set()
        for each in reachable([name], lambda each: self.nodes[each].parents):
            if each in self._replaced or changed.intersection(self.nodes[each].parents):
                changed.add(each)
                if each not in self._current:
                    self._build(each)
        self._show(name)
        return self.nodes[name].relation

    def replace(self, name: str, content: pa.Table | Node) -> None:
        """Give a node other rows or other code, or add one. Columns that the rows leave out are null."""
        self._attach()
        if isinstance(content, pa.Table):
            self._show(name)
            self.connection.register("given_rows", content)
            self._store(name, f"(from {self.nodes[name].relation} limit 0) union all by name from given_rows")
            content = Node(self.nodes[name].table, meta=self.nodes[name].meta)
        self.nodes[name] = content
        self._replaced.add(name)
        self._current = {
            each for each in self._current if name not in reachable([each], lambda other: self.nodes[other].parents)
        } | (set() if content.code else {name})

    def change_settings(self, changes: Mapping[str, Any]) -> None:
        """Change columns of `settings` for the models that are built from now on. None is built again for that."""
        self._attach()
        self.settings |= changes
        self._show("settings")
        columns = self.connection.sql(f"from {self.nodes['settings'].relation}")
        types = dict(zip(columns.columns, columns.types, strict=True))
        items = ", ".join(f"cast(? as {types[name]}) as {quoted(name)}" for name in changes)
        self._store("settings", f"select * replace ({items}) from {self.nodes['settings'].relation}", *changes.values())

    def detach(self) -> None:
        """Let go of the database. The next call opens it again, or raises `InputError` if a build has been there."""
        self.connection.execute(f"detach database if exists {quoted(_BUILT)}")
        self._is_attached = False

    def _attach(self) -> None:
        if self._is_attached:
            return
        database = _finished_database(self._workspace)
        if self._workspace.last_build.stat().st_mtime_ns != self._built_at:
            raise InputError(f"{self._workspace.root} has been built again meanwhile.")
        self.connection.execute(f"attach {literal(database)} as {quoted(_BUILT)} (read_only)")
        self._is_attached = True

    def __exit__(self, *_: object) -> None:
        self.connection.close()
        runtime.close(self.settings["config"])

    def _show(self, *names: str) -> None:
        """Make views of nodes as they were built. A view in the database reads its parents by their names."""
        for name in names:
            node = self.nodes[name]
            stored = self._stored.get((node.table[1], node.table[2]))
            if name not in self._kinds and (stored or (node.is_ephemeral and node.code)):
                self._show(*(node.parents if node.is_ephemeral or stored == "VIEW" else ()))
                query = node.code if node.is_ephemeral else f"from {quoted(_BUILT, *node.table[1:])}"
                self.connection.execute(f"create view {node.relation} as\n{query}")
                self._kinds[name] = "view"

    def _build(self, name: str) -> None:
        node = self.nodes[name]
        try:
            self._show(*node.parents)
            if node.relation in (node.code or ""):
                self._show(name)
            if node.is_python:
                self.connection.register("given_rows", node.run_python(self.connection))
            self._store(name, "from given_rows" if node.is_python else node.code or "")
        except duckdb.Error as error:
            cause = str(error).rpartition("InputError: ")[2]
            raise ModelError(f"the model {node.table[-1]} fails: {cause}") from None
        self._current.add(name)

    def _store(self, name: str, query: str, *parameters: Any) -> None:
        node = self.nodes[name]
        draft = quoted(*node.table[:2], "draft of a model")
        self.connection.execute(f"create table {draft} as\n{query}", parameters)
        self.connection.execute(f"drop {self._kinds.get(name, 'view')} if exists {node.relation}")
        self.connection.execute(f"alter table {draft} rename to {quoted(node.table[2])}")
        self._kinds[name] = "table"


def _finished_database(workspace: Workspace) -> Path:
    with open_tables(workspace) as tables:
        tables.require("item_fates")
        database = tables.row("select path from duckdb_databases() where database_name = current_database()")
        unfinished = tables.has("builds") and tables.rows(
            "from builds where node = 'model.neardup.item_fates' and not is_built"
        )
    if unfinished or not last_build(workspace):
        raise InputError(f"The last build in {workspace.root} did not finish. Finish a `neardup run` first.")
    return Path(database["path"])
