"""The runner builds what `dbt build` builds, from a plan that dbt compiled once."""

import json
import shutil
import subprocess
import sys

import duckdb
import pytest

from neardup import InputError, project
from neardup.runner.overlay import Overlay
from neardup_udfs.building.compiled import nodes_of, rows_of
from neardup_udfs.common.workspace import Workspace
from neardup_udfs.definitions import BUILT_IN
from pipeline import CHECKOUT, CommandLine, dbt
from writing import LEAVE, NOTICE, RUNBOOK

RULE = """
{{ config(materialized='view') }}
select a_chunk, b_chunk, 'exclude' as action, 'other teams' as reason
from {{ ref('pair_evidence') }}
inner join {{ ref('documents') }} as a_side on a_doc_id = a_side.doc_id
inner join {{ ref('documents') }} as b_side on b_doc_id = b_side.doc_id
where {{ 'a_side.team != b_side.team' if 'team' in neardup.input_column_names() else 'false' }}
"""
TESTED = "models: [{name: other_team, columns: [{name: reason, data_tests: [not_null]}]}]"
TEAMS = [{"doc_id": team, "text": LEAVE, "team": team} for team in ("red", "blue")]
# Each team has three identical documents. The notice has more copies than max_group_size.
COPIES = [
    {"doc_id": f"{name}/{copy}/{team}", "text": text, "team": str(team)}
    for name, text, teams in [("few", RUNBOOK, 5), ("many", NOTICE, 20)]
    for team in range(teams)
    for copy in range(3)
]
# These say how and when a build ran.
OF_THE_RUN = {"builds", "staged_input", "started_at", "first_run_at", "config", "reuse_key"}


def contents(workspace):
    """Each table's and view's kind, columns and rows."""
    found = {}
    with duckdb.connect(workspace / "neardup.duckdb", read_only=True) as connection:
        listed = connection.sql("select table_name, table_type from information_schema.tables").fetchall()
        for name, kind in listed:
            if name not in OF_THE_RUN:
                rows = connection.sql(f"select columns(lambda name: name not in {tuple(OF_THE_RUN)}) from {name}")
                values = rows.select("cast(columns(*) as varchar)").order("all").fetchall()
                found[name] = kind, rows.columns, list(map(str, rows.types)), values
    return found


@pytest.fixture(scope="module")
def ruled(tmp_path_factory):
    """A folder with a copy of the project that has a user's rule, the rule alone, and a corpus."""
    folder = tmp_path_factory.mktemp("ruled")
    (folder / "rules").mkdir()
    (folder / "rules/other_team.sql").write_text(RULE)
    (folder / "rules/other_team.yml").write_text(TESTED)
    for name, content in project.contents(project.rule_files(folder / "rules")).items():
        (folder / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "project" / name).write_bytes(content)
    example = (CHECKOUT / "examples/definitions/corpus.jsonl").read_text(encoding="utf-8").splitlines()
    CommandLine(folder).write([*map(json.loads, example), *COPIES])
    return folder


@pytest.mark.parametrize("definition", BUILT_IN)
def test_dbt_build_and_the_runner_give_the_same_tables(ruled, definition):
    neardup, corpus = CommandLine(ruled, verifies=True), ruled / "corpus.jsonl"

    def taken():
        """Tables name their workspace, so both builds use one. Only dbt's parse is left in it."""
        built = contents(neardup.root)
        files = {path.name: path.read_bytes() for path in neardup.root.glob("*.jsonl")}
        for path in {*neardup.root.iterdir(), *neardup.root.glob("cache/*")}:
            if path.name not in ("cache", "target"):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        return built, files

    settings = {"input": [str(corpus)], "quick": True, "definition": definition, "extra_rules": ["other_team"]}
    settings["threads"] = 1
    outcome = dbt(ruled / "project", neardup.root, "build", "--exclude-resource-type", "unit_test", **settings)
    assert outcome.returncode == 0, outcome.stdout[-3000:]
    expected, expected_files = taken()
    replayed = neardup("run", corpus, "--quick", "--definition", definition, "--rules", ruled / "rules")
    assert replayed.status == 0, replayed.err
    assert [len(replayed.kept(name)) for name in ("few/", "many/")] == [5, 20]
    assert replayed.column("select distinct reason from excluded_pairs where rule = 'other_team'") == ["other teams"]
    built, files = taken()
    assert [name for name in expected.keys() | built.keys() if expected.get(name) != built.get(name)] == []
    assert files == expected_files


@pytest.mark.parametrize(
    ("old", "new", "status", "said"),
    [
        ("'other teams'", "null::varchar", 1, "The data test not_null_other_team_reason failed"),
        ("materialized='view'", "post_hook='select 1'", 2, "other_team has a hook"),
    ],
)
def test_a_users_data_test_guards_the_gate_and_a_hook_is_not_passed_over(neardup, old, new, status, said):
    (rules := neardup.folder / "rules").mkdir()
    (rules / "other_team.sql").write_text(RULE.replace(old, new))
    (rules / "other_team.yml").write_text(TESTED)
    assert said in neardup.run(TEAMS, "--quick", "--rules", rules, status=status).err
    assert not (neardup.root / "kept_documents.jsonl").exists()


def test_one_plan_serves_other_columns_and_settings_without_dbt(neardup):
    neardup.run(TEAMS, "--quick")
    corpus = neardup.write([{"Body": text, "ordinal": 0, "text": "x"} for text in (NOTICE, NOTICE, RUNBOOK)])
    options = ["--quick", "--text-column", "Body", "--skip-excuse", "spacing", "--set", "linkage=split"]
    command = [sys.executable, "-X", "importtime", "-m", "neardup", "run", corpus, *options]
    done = subprocess.run(command, cwd=neardup.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    assert not {line.split()[-1].split(".")[0] for line in done.stderr.splitlines()} & {"dbt", "great_expectations"}
    kept = [json.loads(line) for line in (neardup.folder / "neardup-out/kept_chunks.jsonl").read_text().splitlines()]
    assert sorted(row["Body"] for row in kept) == sorted([NOTICE, RUNBOOK])


def test_an_overlay_builds_again_what_rests_on_replaced_rows_and_lets_go_in_between(neardup):
    built = neardup.run(TEAMS, "--quick", "--text-column=text")
    with Overlay(Workspace(built.root)) as overlay:
        old = overlay.before("item_fates")
        rows = overlay.connection.sql(f"from {overlay.before('accepted_pairs')}").to_arrow_table()
        for given, dropped in ((rows.slice(0, 0), 0), (rows, 1)):
            overlay.detach()
            duckdb.connect(built.root / "neardup.duckdb").close()
            overlay.replace("accepted_pairs", given)
            count = "select count(*) from {} where level = 'document' and fate = 'dropped'"
            assert overlay.connection.sql(count.format(overlay.after("item_fates"))).fetchall() == [(dropped,)]
            assert overlay.connection.sql(count.format(old)).fetchall() == [(1,)]
        overlay.detach()
        Workspace(built.root).last_build.touch()
        with pytest.raises(InputError, match="built again"):
            overlay.after("item_fates")


@pytest.mark.parametrize("start", ["with {}, own as (select 1) select n", "-- with\nwith {} select n"])
def test_ephemeral_models_are_taken_out_of_their_children_and_can_be_read(start):
    ctes = {"first": " __dbt__cte__first as (\nselect (1) as n\n)"}
    ctes["second"] = " __dbt__cte__second as (\nwith own as (from __dbt__cte__first) select n + 1 as n from own\n)"
    code = start.format(", ".join(ctes.values())) + " from __dbt__cte__second"
    plain = {"code": None, "inlined": {}, "is_python": False, "meta": {}, "materialized": "ephemeral"}
    graph = {
        "first": plain | {"parents": []},
        "second": plain | {"parents": ["first"]},
        "child": plain | {"parents": ["second"], "code": code, "inlined": ctes, "materialized": "table"},
    }
    nodes = nodes_of({name: entry | {"table": ["memory", "main", name]} for name, entry in graph.items()})
    with duckdb.connect() as connection:
        assert connection.sql(f"from {rows_of(nodes, 'second')}").fetchall() == [(2,)]
        connection.execute("create table second as select 7 as n")
        assert connection.sql(nodes["child"].code).fetchall() == [(7,)]
