"""No everyday dbt command, target or mistaken run damages the history."""

import json
import shutil

from neardup_udfs.common.workspace import Workspace
from neardup_udfs.state import publishing
from pipeline import CHECKOUT, Built, dbt
from writing import LEAVE, NOTICE, RUNBOOK, prose


def rows(**texts):
    return [{"doc_id": doc_id, "text": text} for doc_id, text in texts.items()]


def published(built):
    files = [*built.root.glob("*.jsonl"), *built.root.glob("state/*.json*")]
    tables = ("merge_log", "runs", "kept_documents", "kept_chunks", "change_feed")
    return [path.read_bytes() for path in files], [built.rows(f"from {table} order by all") for table in tables]


def test_compiling_writes_nothing_and_a_partial_build_publishes_only_what_a_full_one_would(neardup):
    corpus = [row | {"ordinal": 0} for row in rows(a=RUNBOOK, b=RUNBOOK, c=NOTICE)] + [
        rows(c=LEAVE)[0] | {"ordinal": 1}
    ]
    suite = neardup.folder / "suite.json"
    suite.write_text(
        json.dumps({"expectations": [{"type": "expect_table_row_count_to_equal", "kwargs": {"value": 1}}]})
    )
    settings = {"input": [str(neardup.write(corpus))], "quick": True, "max_group_size": 50}
    settings["expectations"] = neardup.write([{"expectations": []}], "lenient.json")

    def invoke(*arguments, **more):
        return dbt(CHECKOUT, neardup.root, *arguments, **settings | more)

    assert invoke("compile", "--select", "documents").returncode == 0
    # These are dbt's own folders, which the tests keep there.
    assert {path.name for path in [*neardup.root.glob("*"), *neardup.root.glob("*/*")]} == {"cache", "logs", "target"}

    for command in ("seed", "run --exclude gate+", "run --select item_fates+"):
        outcome = invoke(*command.split())
        assert outcome.returncode == 0, outcome.stdout[-3000:]
    built = Built(neardup.root)
    good = published(built)
    assert (built.kept(), built.column("select file from exports where file like 'changes%'")) == (
        {"a", "c"},
        ["changes.jsonl"],
    )

    def refusal(*arguments, **more):
        outcome = invoke(*arguments, **more)
        assert (outcome.returncode, published(built)) == (1, good)
        return " ".join((outcome.stdout + outcome.stderr).split())

    [row] = built.column("select row from change_feed where level = 'document' and item_id = 'c'")
    assert json.loads(row) == {"doc_id": "c", "ordinal": 0, "text": f"{NOTICE}\n\n{LEAVE}"}

    assert "--empty and --sample would replace" in refusal("build", "--empty")
    assert "A run has been published since" in refusal("run", "--select", "exports", quick="yes")
    assert "A run has been published since" in refusal("run", "--select", "item_fates+")
    assert "These settings have changed: max_group_size." in refusal("run", "--select", "item_fates+", max_group_size=1)
    assert "did not finish" in refusal("run", "--select", "kept_documents", max_group_size=1)
    # `dbt run` runs no tests.
    assert "data tests fail: expectations_hold" in refusal("run", "--full-refresh", expectations=str(suite))


def test_keepers_and_changes_outlast_a_wrong_corpus_and_a_kill(neardup, monkeypatch):
    """`z-first` is the keeper only because it came before `a-later`."""
    stored = CHECKOUT / "tests/python/workspaces/format-1"
    shutil.copytree(stored / "state", neardup.root / "state")
    right = [json.loads(line) for line in (stored / "corpus.jsonl").read_text().splitlines()]
    [copy] = [row for row in right if row["doc_id"] == "a-later"]
    reference = neardup.write(rows(exam=LEAVE), "exam.jsonl")

    def killed(_workspace):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(publishing, "acknowledge", killed)
        wrong = [copy, *rows(other=prose(1), leaked=LEAVE)]
        assert "a-later" in neardup.run(wrong, "--quick", "--reference", reference, status=130).kept()

    built = neardup.run([*right, *rows(other=prose(1), leaked=LEAVE)], "--quick")
    assert built.rows("select doc_id, group_id from document_groups where is_canonical") == [
        {"doc_id": "z-first", "group_id": "dg-b2386f25679f"}
    ]
    assert built.column("select distinct run_id from keepers") == [4]
    assert f"reference no longer has {reference}. Merges undone: 1 of documents" in built.out
    changes = [json.loads(line) for line in (built.root / "changes.jsonl").read_text().splitlines()]
    assert {row["item_id"]: row["change"] for row in changes if row["level"] == "document"} == {
        "other": "add",  # The killed run added it.
        "leaked": "add",
        "a-later": "remove",
        "exam": "remove",
        **dict.fromkeys(["z-first", "notice", "notice-upper"], "update"),
    }
    assert "The change feed starts at run 2" in neardup("changes", "--since", 1).err
    assert Workspace(built.root).undelivered.read_text() == ""
