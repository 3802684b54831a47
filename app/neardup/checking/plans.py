"""Runs a chain of compiled models on a few rows, as one prepared statement.

Planning the models takes several times as long as running them on a few rows, and DuckDB plans a prepared statement
again whenever it reads a table. So each model becomes a CTE, and each input comes from a UDF.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from graphlib import TopologicalSorter
from typing import Any

import duckdb
import pyarrow as pa

from neardup.checking.snapshot import Model
from neardup_udfs import functions
from neardup_udfs.errors import InputError

Tables = Mapping[str, pa.Table]

_NAME = r'"(?:[^"]|"")+"'
_RELATION = re.compile(rf"{_NAME}\.{_NAME}\.({_NAME})(?=\s*(\.|\"|\w*))")
_LINEAGE_COMMENT = re.compile(r"--\s*depends_on:.*")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def constant(table: pa.Table) -> str:
    """A query that spells out a table of one row, or of none."""
    with duckdb.connect() as connection:
        relation = connection.from_arrow(table)
        return _spelt(relation, next(iter(relation.select("cast(columns(*) as varchar)").fetchall()), None))


def _spelt(relation: duckdb.DuckDBPyRelation, row: Sequence[str | None] | None) -> str:
    values = row or [None] * len(relation.columns)
    texts = ["null" if value is None else "'" + value.replace("'", "''") + "'" for value in values]
    columns = zip(texts, relation.types, relation.columns, strict=True)
    items = ", ".join(f"cast({text} as {kind}) as {_quoted(name)}" for text, kind, name in columns)
    return f"select {items} where {row is not None}"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _step(name: str) -> str:
    return _quoted(f"check:{name}")


@cache
def _clause_words() -> frozenset[str]:
    """The words that cannot be an alias."""
    query = "select keyword_name from duckdb_keywords() where keyword_category in ('reserved', 'type_function')"
    with duckdb.connect() as connection:
        return frozenset(word for (word,) in connection.sql(query).fetchall()) - {"as"}


class Plan:
    """The `outputs` and every model that they need, back to the `inputs` and `constants`.

    `adapted` gives other SQL for a name. In it, `{model}` is the model's own SQL and `{name}` is another table.
    """

    def __init__(
        self,
        models: Mapping[str, Model],
        *,
        inputs: Mapping[str, pa.Schema],
        constants: Mapping[str, str],
        adapted: Mapping[str, str],
        outputs: Sequence[str],
    ) -> None:
        self._connection = duckdb.connect(config={"threads": 1, "temp_directory": ""})
        functions.register(self._connection)
        self._models, self._inputs, self._constants, self._adapted = models, inputs, constants, adapted
        self._names = {model.relation: name for name, model in models.items()}
        self._outputs = outputs
        self._tables: Tables = {}
        self._steps: dict[str, str] = {}
        self.parents: dict[str, set[str]] = {}
        for name in outputs:
            self._add(name)
        self._prepared: dict[frozenset[str], str] = {}

    def add_function(self, name: str, function: Callable[[Any], Any], parameter: str, returns: str) -> None:
        """Let adapted SQL call a Python function of one value."""
        types = self._connection.sqltype(parameter), self._connection.sqltype(returns)
        self._connection.create_function(name, function, [types[0]], types[1])

    def run(self, tables: Tables, empty: Collection[str] = ()) -> dict[str, pa.Table]:
        """The outputs for these inputs. Steps that are known to be `empty` are skipped, and all that only they need."""
        self._tables = tables
        try:
            result = self._connection.sql(f"execute {self._prepare(frozenset(empty))}").to_arrow_table()
        except duckdb.Error as error:
            cause = str(error).rpartition("InputError: ")[2].splitlines()[0]
            raise InputError(f"The project's SQL fails on this document: {cause}") from error
        return {name: pa.Table.from_struct_array(result[name].combine_chunks().flatten()) for name in self._outputs}

    def _prepare(self, empty: frozenset[str]) -> str:
        if empty not in self._prepared:
            constants = dict(self._constants)
            for name in TopologicalSorter(self.parents).static_order():
                if name in empty:
                    relation = self._connection.sql(f"{self._with([name], constants)} from {_step(name)}")
                    constants[name] = _spelt(relation, None)
            lists = [f"(select list(each_row) from {_step(name)} as each_row) as {name}" for name in self._outputs]
            label = f"plan_{len(self._prepared)}"
            self._connection.execute(
                f"prepare {label} as {self._with(self._outputs, constants)} select {', '.join(lists)}"
            )
            self._prepared[empty] = label
        return self._prepared[empty]

    def _with(self, names: Sequence[str], constants: Mapping[str, str]) -> str:
        """The CTEs that some steps need. Constants are inlined, so that the planner can prune around them."""
        steps: dict[str, str] = {}

        def visit(name: str) -> None:
            if name in constants:
                steps.setdefault(name, f"{_step(name)} as not materialized ({constants[name]})")
            elif name not in steps:
                for parent in sorted(self.parents[name]):
                    visit(parent)
                steps[name] = f"{_step(name)} as materialized (\n{self._steps[name]}\n)"

        for name in names:
            visit(name)
        return f"with {', '.join(steps.values())}"

    def _add(self, name: str) -> None:
        if name in self.parents:
            return
        self.parents[name] = set()
        if name in self._inputs:
            self._steps[name] = self._input(name)
        elif name not in self._constants:
            template = self._adapted.get(name, "{model}")
            self._steps[name] = _PLACEHOLDER.sub(
                lambda found: self._model(name) if found[1] == "model" else self._refer(name, found[1]), template
            )

    def _refer(self, child: str, parent: str) -> str:
        self.parents[child].add(parent)
        self._add(parent)
        return _step(parent)

    def _input(self, name: str) -> str:
        schema = self._inputs[name]
        row_type = pa.struct(list(schema))

        def rows(_: pa.ChunkedArray) -> pa.Array:
            table = self._tables[name]
            columns = [table[field.name].combine_chunks().cast(field.type) for field in schema]
            return pa.ListArray.from_arrays([0, len(table)], pa.StructArray.from_arrays(columns, type=row_type))

        [returns] = self._connection.from_arrow(pa.table({"rows": pa.array([], pa.list_(row_type))})).types
        self._connection.create_function(
            f"rows_of_{name}",
            rows,
            [self._connection.sqltype("integer")],
            returns,
            type="arrow",  # type: ignore[call-overload]
            side_effects=True,
        )
        return f"select unnest(rows_of_{name}(0), max_depth := 2)"

    def _model(self, name: str) -> str:
        model = self._models.get(name)
        if model is None or model.sql is None:
            raise _out_of_reach(name)
        sql = _LINEAGE_COMMENT.sub("", model.sql)
        # The `cached` macro reads the model's own earlier table. Here there is none.
        earlier = rf"cache_key,\s*(\w+)\s+from\s+{re.escape(model.relation)}"
        sql = re.sub(earlier, r"cache_key, \1 from (select null as cache_key, null as \1 where false)", sql)

        def redirect(found: re.Match[str]) -> str:
            table, following = found[1], found[2].lower()
            if following == ".":
                return table
            if self._names.get(found[0], name) == name:
                raise _out_of_reach(found[0])
            step = self._refer(name, self._names[found[0]])
            return step if following and following not in _clause_words() else f"{step} as {table}"

        return _RELATION.sub(redirect, sql)


def _out_of_reach(name: str) -> InputError:
    return InputError(
        f"A rule depends on {name}, which `neardup check` cannot read. See docs/check.md for the tables that it can."
    )
