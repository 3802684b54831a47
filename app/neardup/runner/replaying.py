"""Builds a plan in a workspace's database, as `dbt build` would: each model after its parents, the tests, the gate."""

import json
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from graphlib import TopologicalSorter
from typing import Any
from uuid import uuid4

from boltons.fileutils import atomic_save
from duckdb import DuckDBPyConnection

from neardup import project
from neardup.runner.planning import Plan
from neardup_udfs import functions
from neardup_udfs.building import builds, compiled, statements
from neardup_udfs.building.builds import FIRST, GATE, LAST
from neardup_udfs.building.compiled import Node, as_first_build
from neardup_udfs.common.quoting import literal, quoted
from neardup_udfs.common.workspace import Workspace

_QUIET_SECONDS = 20
_VIEWS = ("view", "neardup_view")
_BUILDS = "source.neardup.neardup.builds"
# The types that dbt gives the columns of a seed that declares none.
_SEED_OPTIONS = "header = true, delim = ',', quote = '\"', escape = '\"', nullstr = ['', 'null'], " + (
    "auto_type_candidates = ['boolean', 'integer', 'double', 'date', 'timestamp', 'varchar']"
)


class Replay:
    """One build. It stops at the first model that fails, and at the gate if a test has failed."""

    def __init__(self, plan: Plan, workspace: Workspace, connection: DuckDBPyConnection) -> None:
        self._plan, self._workspace, self._connection = plan, workspace, connection
        self._entries, self._nodes = {**plan.graph, **plan.tests}, compiled.nodes_of(plan.graph)
        functions.register(connection)
        for name, value in plan.options.items():
            connection.execute(f"set {name} = {literal(value)}")
        listed = "select table_catalog, table_schema, table_name, table_type from information_schema.tables"
        self._existing = {quoted(*row[:3]): row[3] for row in connection.execute(listed).fetchall()}
        cached = "select database_name, schema_name, table_name from duckdb_columns() where column_name = 'reuse_key'"
        self._cached = {quoted(*row) for row in connection.execute(cached).fetchall()}
        self.built: list[str] = []
        self.failures: list[dict[str, Any]] = []

    def build_all(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Build everything with the settings that the macro `request` would give, and say how it ended."""
        steps, table = list(self._steps()), quoted(*self._plan.graph[_BUILDS]["table"])
        self._connection.execute(f"set variable neardup_request = {literal(json.dumps(request))}")
        # No partial build by dbt takes these tables for its own, since none has a key.
        self._connection.execute(
            f"create or replace table {table} as select unnest(cast({{'node': node, 'is_built': false, "
            f"'invocation': 1}} as {builds.ROW})) from (select unnest([{', '.join(map(literal, steps))}]) as node)"
        )
        self._drop_leftovers()
        said_at = time.monotonic()
        for number, key in enumerate(steps, 1):
            if time.monotonic() - said_at > _QUIET_SECONDS:
                said_at = time.monotonic()
                print(f"Step {number} of {len(steps)}: {self._entries[key]['name']}", file=sys.stderr)
            is_blocked = self.failures and (key == GATE or GATE in self.built) and key not in self._plan.tests
            if is_blocked or not self.build(key):
                break
        self._connection.execute("set preserve_insertion_order = true")
        ended = {*self.built, *(failure["id"] for failure in self.failures)}
        catalog, schema, _ = self._plan.graph[FIRST]["table"]
        return {
            "catalog": catalog,
            "schema": schema,
            "is_published": LAST in self.built,
            "skipped": [self._entries[key]["name"] for key in steps if key not in ended],
            "failures": self.failures,
            "plan": str(self._plan.folder),
        }

    def note_what_was_built(self) -> None:
        """Complete the table `builds`."""
        table, built = quoted(*self._plan.graph[_BUILDS]["table"]), ", ".join(map(literal, ["", *self.built]))
        self._connection.execute(f"update {table} set is_built = true where node in ({built})")

    def as_built(self, key: str) -> Mapping[str, Any]:
        """A node's entry in the graph, which has its code only if it was built."""
        return self._entries[key] if key in self.built else {**self._entries[key], "code": None, "inlined": {}}

    def build(self, key: str) -> bool:
        """Build one node, or run one test. False if it could not be done."""
        entry = self._entries[key]
        failure = {"id": key, "name": entry["name"], "is_test": key in self._plan.tests, "sql": None}
        failure["description"] = entry["description"]
        try:
            if key not in self._plan.tests:
                self._create(key)
            elif self._connection.execute(f"{entry['fails']} from (\n{entry['code']}\n)").fetchall()[0][0]:
                self.failures.append(failure | {"status": "fail", "message": "It returns rows.", "sql": entry["code"]})
                return True
        except Exception as error:
            # DuckDB makes an error of its own from an interrupt that reaches a query or a UDF.
            if isinstance(error.__cause__, KeyboardInterrupt) or "KeyboardInterrupt" in str(error):
                raise KeyboardInterrupt from None
            self.failures.append(failure | {"status": "error", "message": f"{type(error).__name__}: {error}"})
            return False
        self.built.append(key)
        return True

    def _steps(self) -> Iterator[str]:
        """All that does not rest on the gate comes before it, and each test as soon as it can run."""
        entries = self._entries
        rests_on_gate = {GATE}
        order = list(TopologicalSorter({key: entry["parents"] for key, entry in entries.items()}).static_order())
        for key in order:
            if rests_on_gate.intersection(entries[key]["parents"]):
                rests_on_gate.add(key)
        for key in sorted(order, key=lambda key: (key in rests_on_gate, key == LAST)):
            if entries[key]["materialized"] not in (None, "ephemeral"):
                yield key

    def _drop_leftovers(self) -> None:
        """A model that has become ephemeral, or is gone, must not leave old rows under its name."""
        wanted = {quoted(*each["table"]) for each in self._plan.graph.values() if each["materialized"] != "ephemeral"}
        home = self._plan.graph[FIRST]["table"][:2]
        for name, node in compiled.load_if_sound(self._workspace.compiled).items():
            if "." not in name and node.table[:2] == home and node.relation not in wanted:
                self._connection.execute(self._drop(node.relation, unless=""))

    def _drop(self, relation: str, *, unless: str) -> str:
        kind = {"VIEW": "view", "BASE TABLE": "table"}.get(self._existing.get(relation, ""), unless)
        return "" if kind == unless else f"drop {kind} {relation};\n"

    def _create(self, key: str) -> None:
        entry, connection = self._entries[key], self._connection
        relation, code = quoted(*entry["table"]), compiled.with_code_key(entry["code"] or "")
        if key == FIRST:
            self._copy_answers()
        if entry["materialized"] == "seed":
            types = ", ".join(f"{literal(name)}: {literal(kind)}" for name, kind in entry["columns"].items())
            options = _SEED_OPTIONS + (f", types = {{{types}}}" if types else "")
            code = f"from read_csv({literal(project.pattern(entry['file']))}, hive_partitioning = false, {options})"
        elif entry["is_python"]:
            connection.register("python_rows", Node(entry["table"], code).run_python(connection))
            code = "from python_rows"
        elif self._can_have_no_rows(entry):
            code = self._no_rows(entry)
        elif relation not in self._cached:
            code = as_first_build(code)
        elif changes := compiled.with_stored_keys(code):
            self._update(relation, changes)
            return
        if entry["columns"] and entry["materialized"] != "seed":
            items = ", ".join(
                f"cast({quoted(name)} as {kind}) as {quoted(name)}" for name, kind in entry["columns"].items()
            )
            code = f"select {items} from (\n{code}\n)"
        kind = "view" if entry["materialized"] in _VIEWS else "table"
        connection.execute(f"{self._drop(relation, unless=kind)}create or replace {kind} {relation} as\n{code}")
        if key == FIRST:
            [(staged,)] = connection.execute(f"select to_json(staged) from {relation} as staged").fetchall()
            sources = {each["name"]: each for each in self._plan.graph.values() if each["materialized"] is None}
            connection.execute(statements.after_staging(json.loads(staged), entry["table"][:2], sources))
            # The answers have been read in their order. From here on, each thread writes its own rows.
            connection.execute("set preserve_insertion_order = false")

    def _update(self, relation: str, changes: str) -> None:
        """Leave the rows that a model keeps where they are. If it keeps none, its columns may have changed too."""
        connection, new = self._connection, "select * exclude (is_stored) from changed_rows where is_stored is null"
        kept = "select reuse_key from changed_rows where is_stored"
        connection.execute(f"create or replace temp table changed_rows as\n{changes}")
        if not connection.execute(f"{kept} limit 1").fetchall():
            connection.execute(f"create or replace table {relation} as {new}")
        else:
            # A run that is killed between the two leaves some keys out, and the next run makes their rows.
            connection.execute(f"delete from {relation} where reuse_key not in ({kept})")
            connection.execute(f"insert into {relation} by name {new}")
        connection.execute("drop table changed_rows")

    def _can_have_no_rows(self, entry: Mapping[str, Any]) -> bool:
        """Whether all that its `meta.rows_from` names is empty. Some models take long to plan, even for nothing."""
        sources = [compiled.rows_of(self._nodes, name) for name in entry["meta"].get("rows_from", ())]
        return bool(sources) and not any(
            self._connection.execute(f"select 1 from {rows} limit 1").fetchall() for rows in sources
        )

    def _no_rows(self, entry: Mapping[str, Any]) -> str:
        """A query with a model's columns. Finding their types is most of its planning, so the plan keeps them."""
        path = self._plan.folder / f"empty_{entry['name']}.sql"
        with suppress(OSError):
            return path.read_text("utf-8")
        query = compiled.typed_row(compiled.types_of(self._connection.sql(as_first_build(entry["code"]))))
        with suppress(OSError), atomic_save(str(path), part_file=f"{path.name}.{uuid4().hex}") as file:
            file.write(query.encode())
        return query

    def _copy_answers(self) -> None:
        """As the macro `copy_relations` does, for the seeds and models that the settings name."""
        for name in self._nodes[compiled.name_of(FIRST)].parents:
            if not name.startswith("source."):
                path = self._workspace.cache / f"{name.rpartition('.')[2]}.parquet"
                self._connection.execute(f"copy (from {compiled.rows_of(self._nodes, name)}) to {literal(path)}")
