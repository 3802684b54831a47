"""The manual's dbt projects: one with two corpora and attached databases, and one beside Postgres."""

import json
import re
import shlex
from urllib.parse import unquote, urlsplit

import duckdb
import psycopg

import postgres
from pipeline import CHECKOUT, dbt
from writing import NOTICE, RUNBOOK

# Many projects have this one, which gives every target the same schemas.
SCHEMA_NAMES = "{% macro generate_schema_name(name, node) %}{{ name or target.schema }}{% endmacro %}"


def written(heading, folder):
    """Write the files that a section of the page shows, with neardup as a package. Gives the section."""
    text = (CHECKOUT / "docs/dbt.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    for name, content in re.findall(r"```\w+\n(?:#|--) (\S+)\n(.*?)```", text, re.S):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content)
    (folder / "dbt_packages").mkdir()
    (folder / "dbt_packages/neardup").symlink_to(CHECKOUT)
    return text


def test_each_target_has_its_own_corpus_history_and_report(tmp_path, neardup):
    page = written("Several corpora", tmp_path)
    (tmp_path / "macros").mkdir()
    (tmp_path / "macros/names.sql").write_text(SCHEMA_NAMES)
    with duckdb.connect(tmp_path / "crm.duckdb") as crm:
        for table, column, text in (("articles", "text", RUNBOOK), ("tickets", "description", NOTICE)):
            crm.execute(
                f"create table {table} as select '{table}-' || range as doc_id, ? as {column} from range(2)", [text]
            )

    for command in re.findall(r"^dbt (build .*)", page, re.M):
        outcome = dbt(tmp_path, tmp_path / "dbt", *shlex.split(command))
        assert outcome.returncode == 0, outcome.stdout[-3000:]
        assert "unit_test" not in outcome.stdout

    for corpus, folder in {"articles": "neardup-out", "tickets": "neardup-out/targets/tickets"}.items():
        workspace = tmp_path / folder
        entry = json.loads((workspace / "state/merge_log.jsonl").read_text())
        assert (entry["run_id"], entry["dropped_id"]) == (1, f"{corpus}-1")
        assert f"{corpus}-1" in (workspace / "report.html").read_text(encoding="utf-8")
        with duckdb.connect(tmp_path / "lake.duckdb", read_only=True) as lake:
            assert lake.sql(f"select doc_id from {corpus}_neardup.kept_documents").fetchall() == [(f"{corpus}-0",)]
        assert f"{corpus}-0" in neardup("explain", f"{corpus}-1", "-w", workspace).out
    parents = json.loads((tmp_path / "dbt/cache/target/manifest.json").read_text())["parent_map"]
    assert "source.support.crm.tickets" in parents["model.neardup.staged_input"]


def test_a_postgres_profile_is_sent_to_the_guide_which_writes_the_result_back(tmp_path, monkeypatch):
    written("Postgres and other warehouses", tmp_path)
    monkeypatch.setenv("PGPASSWORD", postgres.PASSWORD)
    with postgres.server() as url, psycopg.connect(url, autocommit=True) as warehouse:
        socket = unquote(urlsplit(url).netloc.partition("@")[2])
        monkeypatch.setenv("WAREHOUSE_URL", f"postgresql+psycopg://tester@/postgres?host={socket}")
        warehouse.execute("create table articles (id integer, body text)")
        warehouse.execute("insert into articles values (1, %s), (2, %s), (3, %s)", [RUNBOOK, NOTICE, RUNBOOK])
        outcome = dbt(tmp_path, tmp_path / "dbt", "build")
        assert outcome.returncode == 0, outcome.stdout[-3000:]
        assert warehouse.execute("select * from duplicate_articles").fetchall() == [("3", "1")]

        output = {"type": "postgres", "host": socket, "port": 5432, "user": "tester", "password": postgres.PASSWORD}
        outputs = {"local": output | {"dbname": "postgres", "schema": "public"}}
        (tmp_path / "profiles.yml").write_text(json.dumps({"deduplication": {"target": "local", "outputs": outputs}}))
        refused = dbt(tmp_path, tmp_path / "dbt", "build")
    assert refused.returncode == 1
    assert re.search(r"neardup runs on DuckDB, and this target is postgres.*docs/dbt.md", refused.stdout)
