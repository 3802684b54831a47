"""The dbt project as it was last built: each node's table, parents and compiled code, for running it without dbt."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from boltons.fileutils import atomic_save
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from neardup_udfs.common.quoting import literal, quoted

Graph = Mapping[str, Mapping[str, Any]]
"""What dbt says of each node, by its id. The macro `compiled_nodes` lists the keys."""
_EARLIER = re.compile(r"/\* if built before \*/.*?/\* end if \*/", re.S)
_STORED_ROWS = re.compile(r"/\* with their rows \*/.*?/\* end rows \*/", re.S)
_CODE_KEY = "/* code key */ (select uuid())"
_CTE = re.compile(r"__dbt__cte__(\w+)")


def typed_row(types: Mapping[str, str], values: Sequence[str | None] = ()) -> str:
    """A query with these columns, and with one row of these values or with none."""
    texts = ["null" if value is None else literal(value) for value in values] or ["null"] * len(types)
    items = [f"cast({text} as {types[name]}) as {quoted(name)}" for text, name in zip(texts, types, strict=True)]
    return f"select {', '.join(items)} where {bool(values)}"


def types_of(rows: DuckDBPyRelation) -> dict[str, str]:
    """Each column's SQL type."""
    return dict(zip(rows.columns, map(str, rows.types), strict=True))


def as_first_build(code: str) -> str:
    """A model's SQL without the parts that read its own earlier rows, which the macro `if_built_before` marks."""
    return _EARLIER.sub("", code)


def with_code_key(code: str) -> str:
    """A model's SQL with a hash of itself where the macro `code_key` stands."""
    return code.replace(_CODE_KEY, literal(hashlib.sha256(code.encode()).hexdigest()))


def with_stored_keys(code: str) -> str | None:
    """A model's SQL, giving only a `reuse_key` and `is_stored` for the rows that it keeps. None if it keeps none."""
    changes, count = _STORED_ROWS.subn("cross join (select true as is_stored)", code)
    return changes if count else None


@dataclass
class Node:
    """A model, seed or source. Only a model that has been built has code."""

    table: list[str]
    """Its catalog, schema and name."""
    code: str | None = None
    """It reads each parent by its relation, an ephemeral one too."""
    is_python: bool = False
    parents: list[str] = field(default_factory=list)
    meta: dict[str, Any] = field(default_factory=dict)
    is_ephemeral: bool = False

    @property
    def relation(self) -> str:
        """What compiled SQL calls it."""
        return quoted(*self.table)

    @property
    def fields(self) -> dict[str, Any]:
        """What makes the node again."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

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


def name_of(key: str) -> str:
    """What a node with this dbt id goes by."""
    return key.removeprefix("model.neardup.")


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


def rows_of(nodes: Nodes, name: str) -> str:
    """What a `from` clause says to read a node in the database that was built, where an ephemeral one has no table."""
    if not nodes[name].is_ephemeral:
        return nodes[name].relation
    inlined = reachable([name], lambda each: [parent for parent in nodes[each].parents if nodes[parent].is_ephemeral])
    steps = ", ".join(f"{quoted('inlined ' + each)} as (\n{nodes[each].code}\n)" for each in inlined)
    for each in inlined:
        steps = steps.replace(nodes[each].relation, quoted("inlined " + each))
    return f"(with {steps} from {quoted('inlined ' + name)})"


def make_schemas(connection: DuckDBPyConnection, nodes: Iterable[Node]) -> None:
    """Give a connection catalogs in memory, and schemas, under the names that the compiled SQL uses."""
    for catalog, schema in sorted({(node.table[0], node.table[1]) for node in nodes}):
        connection.execute(f"attach if not exists ':memory:' as {quoted(catalog)}")
        connection.execute(f"create schema if not exists {quoted(catalog, schema)}")


def _without(ctes: list[str], code: str) -> str:
    """A model's SQL as it was before dbt put its ephemeral parents into its `with` clause."""
    if not ctes:
        return code
    start, end = min(map(code.index, ctes)), max(code.index(cte) + len(cte) for cte in ctes)
    before, after = code[:start], code[end:].lstrip()
    return before + after[1:] if after.startswith(",") else before.rstrip().removesuffix("with") + after


def nodes_of(graph: Graph) -> dict[str, Node]:
    """The nodes of a graph, each with its own code alone."""
    inlined = {key: cte for given in graph.values() for key, cte in given["inlined"].items()}
    nodes = {}
    for key, given in graph.items():
        parents = [each for each in dict.fromkeys(given["parents"]) if each in graph]
        code = given["code"] and _without(list(given["inlined"].values()), given["code"])
        if key in inlined:
            code = inlined[key].partition("(")[2].rpartition(")")[0]
        if relations := {graph[each]["table"][2]: quoted(*graph[each]["table"]) for each in parents if each in inlined}:
            code = code and _CTE.sub(lambda found, named=relations: named.get(found[1], found[0]), code)  # type: ignore[misc]
        is_ephemeral = given["materialized"] == "ephemeral"
        nodes[name_of(key)] = Node(
            given["table"], code, given["is_python"], list(map(name_of, parents)), given["meta"], is_ephemeral
        )
    return nodes


def load(path: Path) -> dict[str, Node]:
    """The nodes in a file that `record` wrote."""
    return {name: Node(**fields) for name, fields in json.loads(path.read_bytes()).items()}


def load_if_sound(path: Path) -> dict[str, Node]:
    """The same, or none."""
    with suppress(OSError, ValueError, TypeError, AttributeError):
        return load(path)
    return {}


def record(path: Path, graph: Graph) -> dict[str, Node]:
    """Store a graph. A model that was not built this time keeps its earlier code."""
    earlier, nodes = load_if_sound(path), nodes_of(graph)
    for key in graph:
        name = name_of(key)
        if key.startswith("model.") and not nodes[name].code and name in earlier:
            nodes[name] = earlier[name] if nodes.keys() >= set(earlier[name].parents) else nodes[name]
    with atomic_save(str(path), overwrite_part=True) as file:
        file.write(json.dumps({name: node.fields for name, node in nodes.items()}).encode())
    return nodes
