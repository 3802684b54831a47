"""The manual's project with two corpora, an attached source and a `:memory:` profile."""

import json
import re
import shlex

import duckdb

from pipeline import CHECKOUT, dbt
from writing import NOTICE, RUNBOOK


def test_each_target_has_its_own_corpus_history_and_report(tmp_path, neardup):
    page = (CHECKOUT / "docs/corpora.md").read_text()
    for name, content in re.findall(r"```yaml\n# (\S+)\n(.*?)```", page, re.S):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    (tmp_path / "dbt_packages").mkdir()
    (tmp_path / "dbt_packages/neardup").symlink_to(CHECKOUT)
    with duckdb.connect(tmp_path / "crm.duckdb") as crm:
        for table, column, text in (("articles", "text", RUNBOOK), ("tickets", "description", NOTICE)):
            crm.execute(
                f"create table {table} as select '{table}-' || range as doc_id, ? as {column} from range(2)", [text]
            )

    for command in re.findall(r"^dbt (build .*)", page, re.M):
        outcome = dbt(tmp_path, tmp_path / "dbt", *shlex.split(command), "--exclude-resource-type", "unit_test")
        assert outcome.returncode == 0, outcome.stdout[-3000:]

    for corpus, folder in {"articles": "neardup-out", "tickets": "neardup-out/targets/tickets"}.items():
        workspace = tmp_path / folder
        entry = json.loads((workspace / "state/merge_log.jsonl").read_text())
        assert (entry["run_id"], entry["dropped_id"]) == (1, f"{corpus}-1")
        assert f"{corpus}-1" in (workspace / "report.html").read_text(encoding="utf-8")
        assert f"{corpus}-0" in neardup("explain", f"{corpus}-1", "-w", workspace).out
    parents = json.loads((tmp_path / "dbt/cache/target/manifest.json").read_text())["parent_map"]
    assert "source.support.crm.tickets" in parents["model.neardup.staged_input"]
