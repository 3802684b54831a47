"""The dbt project as it was last built: each node's table, parents and compiled code, for running it without dbt."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from boltons.fileutils import atomic_save
from duckdb import DuckDBPyConnection


def quoted(*names: str) -> str:
    """A SQL identifier, in parts."""
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)


def literal(text: object) -> str:
    """A SQL string."""
    return "'" + str(text).replace("'", "''") + "'"


@dataclass
class Node:
    """A model, seed or source. Only a model that has been built has code."""

    table: list[str]
    """Its catalog, schema and name."""
    code: str | None = None
    is_python: bool = False
    parents: list[str] = field(default_factory=list)
    meta: dict[str, Any] = field(default_factory=dict)

    @property
    def relation(self) -> str:
        """What compiled SQL calls it."""
        return quoted(*self.table)

    def run_python(self, connection: DuckDBPyConnection) -> Any:
        """A Python model's result, as dbt-duckdb gets it."""
        return self._module["model"](self._module["dbtObj"](lambda name: connection.sql(f"from {name}")), connection)

    @cached_property
    def _module(self) -> dict[str, Any]:
        module: dict[str, Any] = {}
        exec(compile(self.code or "", self.table[-1], "exec"), module)
        return module


Nodes = Mapping[str, Node]
"""neardup's own models go by their names, and all other nodes by their dbt ids."""


def reachable(starts: Iterable[str], step: Callable[[str], Iterable[str]]) -> list[str]:
    """Some nodes and all that `step` leads to from them, each after those that it leads to."""
    found: dict[str, None] = {}

    def visit(name: str) -> None:
        if name not in found:
            for other in step(name):
                visit(other)
            found[name] = None

    for name in starts:
        visit(name)
    return list(found)


def make_schemas(connection: DuckDBPyConnection, nodes: Iterable[Node]) -> None:
    """Give a connection catalogs in memory, and schemas, under the names that the compiled SQL uses."""
    for catalog, schema in sorted({(node.table[0], node.table[1]) for node in nodes}):
        connection.execute(f"attach if not exists ':memory:' as {quoted(catalog)}")
        connection.execute(f"create schema if not exists {quoted(catalog, schema)}")


def load(path: Path) -> dict[str, Node]:
    """The nodes in a file that `record` wrote."""
    return {name: Node(**fields) for name, fields in json.loads(path.read_bytes()).items()}


def record(path: Path, graph: Mapping[str, Mapping[str, Any]]) -> dict[str, Node]:
    """Store what the macro `compiled_nodes` gives. A model that was not built this time keeps its earlier code."""
    earlier: Nodes = {}
    with suppress(OSError, ValueError, TypeError, AttributeError):
        earlier = load(path)

    def parents(key: str) -> list[str]:
        """dbt puts an ephemeral model's SQL into its children."""
        listed = [each for each in graph[key]["parents"] if each in graph]
        return [name for each in listed for name in (parents(each) if graph[each]["is_ephemeral"] else [_name(each)])]

    nodes = {}
    for key, given in graph.items():
        node = Node(given["table"], given["code"], given["is_python"], list(dict.fromkeys(parents(key))), given["meta"])
        nodes[_name(key)] = earlier.get(_name(key), node) if key.startswith("model.") and not node.code else node
    with atomic_save(str(path), overwrite_part=True) as file:
        file.write(json.dumps({name: vars(node) for name, node in nodes.items()}).encode())
    return nodes


def _name(key: str) -> str:
    return key.removeprefix("model.neardup.")
