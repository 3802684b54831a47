"""How `check` runs compiled models, and what a model's `meta.check` makes the snapshot hold."""

import shutil

import duckdb
import pyarrow as pa
import pytest

from neardup import InputError
from neardup.checking.database import Database
from neardup_udfs.building import compiled, snapshot
from neardup_udfs.building.compiled import Node
from neardup_udfs.building.snapshot import Role, Snapshot
from neardup_udfs.common.workspace import Workspace

NUMBERS = '"my db"."main"."numbers"'


def database(sql, role=None, frozen=None):
    """A model `rule` that reads a table `numbers`."""
    nodes = {name: Node(["my db", "main", name]) for name in ("numbers", "rule")}
    nodes["rule"].code, nodes["rule"].parents = sql, ["numbers"]
    columns = {"n": "varchar"}
    if frozen is not None:
        relation = duckdb.from_arrow(frozen)
        columns = dict(zip(relation.columns, map(str, relation.types), strict=True))
    roles = {"numbers": Role(frozen=frozen is not None), "rule": role or Role()}
    return Database(Snapshot(nodes, roles, dict.fromkeys(nodes, columns), {"numbers": frozen}))


def numbers(made, *values, having=()):
    return made.run("rule", {"numbers": pa.table({"n": pa.array(values, pa.string())})}, having)["n"].to_pylist()


@pytest.mark.parametrize(
    "sql",
    [
        f"select numbers.n from {NUMBERS} where {NUMBERS}.n > '0' -- a comment",
        f"select numbers.n from {NUMBERS} semi join {NUMBERS} other using (n)",
        f"with numbers as (select 0 as n) select n from {NUMBERS}",
        f"select n from {NUMBERS} where n != '{NUMBERS}'",
        f'select n from {NUMBERS} union all select n from "my db"."main"."rule"',
    ],
)
def test_each_run_sees_its_own_rows(sql):
    made = database(sql)
    assert [numbers(made, "1"), numbers(made), numbers(made, "2")] == [["1"], [], ["2"]]


def test_a_correlated_subquery_sees_every_row():
    made = database(f"select (select max(n) from {NUMBERS} where n <= own.n) as n from {NUMBERS} as own order by n")
    assert numbers(made, "1", "2", "3") == ["1", "2", "3"]


def test_a_model_of_pairs_keeps_those_of_the_new_document():
    made = database(f"select n, n || '0' as other from {NUMBERS}", Role(pairs=("n", "other")))
    assert numbers(made, "1", "2", "3", having={"1", "30"}) == ["1", "3"]
    assert numbers(made, "1", "2", "3", having={"2"}) == ["2"]


@pytest.mark.parametrize("size", [0, 1, 2, 3000])
def test_a_frozen_table_keeps_its_values_and_types(size):
    row = {"text": "it's {{ a }}", "names": ["a, b", "'c'", "NULL"], "share": 0.1, "absent": None}
    table = pa.Table.from_pylist([row] * size, pa.Table.from_pylist([row | {"absent": 1}]).schema)
    assert database(f"from {NUMBERS}", frozen=table).run("rule", {}).to_pylist() == [row] * size


def test_a_failing_rule_spoils_only_that_run():
    made = database(f"select if(n = '0', error('InputError: No zeros.'), n) as n from {NUMBERS}")
    with pytest.raises(InputError, match="rule fails on this document: No zeros"):
        numbers(made, "0")
    assert numbers(made, "1") == ["1"]


def snapshot_with(demo, folder, key, node):
    """The demo's snapshot, as if a rule read one more node."""
    project = compiled.load(Workspace(demo.root).compiled) | {key: node}
    project["objections"].parents.append(key)
    shutil.copytree(Workspace(demo.root).staged_input, Workspace(folder).staged_input, dirs_exist_ok=True)
    with duckdb.connect(demo.root / "neardup.duckdb", read_only=True) as connection:
        snapshot.write(Workspace(folder), project, connection)
    return snapshot.load(Workspace(folder))


@pytest.mark.parametrize(
    ("key", "fields"), [("seed.mine.x", {}), ("source.mine.x.x", {}), ("model.mine.x", {"code": "", "is_python": True})]
)
def test_a_users_table_is_named_unless_it_is_frozen(demo, tmp_path, key, fields):
    table = ["neardup", "main", "neardup_bands"]
    with pytest.raises(InputError, match=r"depends on neardup_bands.*frozen"):
        snapshot_with(demo, tmp_path, key, Node(table, **fields))
    published = snapshot_with(demo, tmp_path, key, Node(table, **fields, meta={"check": "frozen"}))
    assert published.tables[key].to_pylist() == demo.rows("from neardup_bands")
    assert len(list(Workspace(tmp_path).snapshot.glob("*.parquet"))) == len(published.tables)


@pytest.mark.parametrize("declared", ["frozn", {"finds": "bands"}, 3])
def test_a_bad_declaration_is_named(declared):
    with pytest.raises(InputError, match=r"meta\.check of mine"):
        Role.of("mine", Node([], meta={"check": declared}))


def test_nothing_is_learned_from_a_few_neighbours(demo):
    """A model that reads labels or counts over the corpus must be frozen, or `check` would fit it on one document."""
    run = {name for name, node in snapshot.load(Workspace(demo.root)).nodes.items() if node.code}
    project = compiled.load(Workspace(demo.root).compiled)
    assert {"candidate_pairs", "verdicts"} < run
    assert [name for name in run if {"label_scores", "pair_strata"} & set(project[name].parents)] == []
