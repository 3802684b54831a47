"""A corpus that changes from run to run."""

import json
import random
import shutil

import pytest

from pipeline import CommandLine
from writing import LEAVE, LEAVE_REWRITTEN, NOTICE, RUNBOOK, article, documents, prose

DECISIONS = """
    select least(a_hash, b_hash) as a, greatest(a_hash, b_hash) as b, list(distinct decision order by decision) as made
    from verdicts where level = 'chunk' group by all order by all
"""


def events(built):
    """The last run's log entries."""
    rows = built.rows("select * from merge_log where run_id = (select max(run_id) from runs)")
    return {(row["event"], row["dropped_id"], row["canonical_id"]) for row in rows}


def embedded(built):
    return built.value("select arg_max(texts_embedded, run_id) from runs")


def exported(built, name):
    return [json.loads(line) for line in (built.root / name).read_text().splitlines()]


def test_keepers_and_groups_through_a_history(neardup):
    corpus = {f"m{n}": {"text": RUNBOOK} for n in range(10)} | {"single": {"text": NOTICE}}

    def run():
        return neardup.run([{"doc_id": doc_id} | row for doc_id, row in corpus.items()])

    built = run()
    assert events(built) == {("merged", f"m{n}", "m0") for n in range(1, 10)}
    group = built.value("select distinct group_id from document_groups")

    corpus |= {"a-copy": {"text": RUNBOOK}, "a-single": {"text": NOTICE}, "new": {"text": LEAVE}}
    built = run()
    assert events(built) == {("merged", "a-copy", "m0"), ("merged", "a-single", "single")}
    assert built.value("select group_id from document_groups where doc_id = 'a-copy'") == group
    assert embedded(built) == 1
    assert {(row["change"], row["doc_id"]) for row in exported(built, "changes.jsonl")} == {("add", "new")}

    del corpus["m0"]
    corpus["single"] = {"text": prose("edited")}
    built = run()
    assert events(built) == {
        ("restored", "a-copy", "m0"),
        ("restored", "a-single", "single"),
        *(("keeper_changed", f"m{n}", "a-copy") for n in range(1, 10)),
    }
    reasons = dict(built.column("select [dropped_id, reason] from merge_log where event = 'restored'"))
    assert reasons == {"a-copy": "its keeper left the input", "a-single": "its keeper was edited"}
    assert built.value("select group_id from document_groups where doc_id = 'a-copy'") == group
    assert built.rows("select * from candidate_pairs where b_chunk like 'single#%' or a_chunk like 'm0#%'") == []

    corpus["m5"]["priority"] = 1
    built = run()
    assert "higher priority" in built.value("select reason from merge_log where dropped_id = 'a-copy' and run_id = 4")
    dropped = {
        row["dropped_id"]: row["canonical_id"] for row in exported(built, "dropped.jsonl") if row["level"] == "document"
    }
    assert set(dropped.values()) == {"m5"}

    log, groups = built.rows("from merge_log"), built.rows("from document_groups")
    state = shutil.move(built.root / "state", neardup.folder / "saved")
    shutil.rmtree(built.root)
    shutil.copytree(state, built.root / "state")
    built = run()
    assert (built.rows("from merge_log"), built.rows("from document_groups")) == (log, groups)
    assert exported(built, "changes.jsonl") == []


def test_settings_change_without_embedding_again_and_models_never_mix(neardup):
    corpus = documents("doc", [LEAVE, LEAVE_REWRITTEN, NOTICE])
    built = neardup.run(corpus)
    score = built.value("select score from candidate_pairs")
    assert (len(built.kept()), built.value("select count(*) from review_queue")) == (3, 1)

    built = neardup.run(corpus, "--threshold", "0.85", "--skip-rule", "thin_residual")
    assert (len(built.kept()), embedded(built)) == (2, 0)

    built = neardup.run(corpus, "--set", "prefix=A passage: ")
    assert embedded(built) == 3
    assert built.value("select score from candidate_pairs") != score
    assert events(built) == {("restored", "doc/1", "doc/0")}


def test_the_reference_loses_nothing_and_is_not_exported(neardup):
    reference = neardup.write(documents("test", [RUNBOOK, RUNBOOK, article("exam", 2)]), "test.jsonl")
    corpus = documents(
        "a-train",
        [RUNBOOK.replace("Stop", "**Stop**"), NOTICE, f"{article('exam', 1)}\n\n{prose('more', 130)}"],
        priority=9,
    )
    built = neardup.run(corpus, "--reference", reference, "--quick")
    assert built.kept("test/") == {"test/0", "test/1", "test/2"}
    assert set(built.column("select canonical_doc_id from dropped")) == {"test/0", "test/2"}
    assert [row["doc_id"] for row in exported(built, "kept_documents.jsonl")] == ["a-train/1", "a-train/2"]


@pytest.mark.parametrize(("seed", "screen", "runs"), [(1, "off", 3), (2, "on", 2)])
def test_a_random_history_decides_as_a_fresh_run_does(neardup, demo, tmp_path_factory, seed, screen, runs):
    randomness = random.Random(seed)
    pool = demo.rows("select doc_id, title, family, text from documents order by doc_id")
    options = ["--threshold", "0.92", "--set", "accept_changes=true", "--set", f"screen={screen}"]
    fresh = CommandLine(tmp_path_factory.mktemp("fresh"))
    for line in (neardup, fresh):
        shutil.copytree(demo.root / "cache" / "vectors", line.root / "cache" / "vectors")

    for _ in range(runs):
        corpus = [dict(row) for row in randomness.sample(pool, 120)]
        for row in randomness.sample(corpus, 10):
            row["text"] = randomness.choice(pool)["text"]
        built = neardup.run(corpus, *options)
    again = fresh.run(corpus, *options)

    made, expected = ({json.dumps(row) for row in each.rows(DECISIONS)} for each in (built, again))
    # A screen is fitted to the corpus that it first sees, so its weakest candidates may differ.
    assert len(made ^ expected) <= (0.15 * len(expected) if screen == "on" else 0)
    assert len(built.kept()) == len(again.kept())
    assert set(built.column("select distinct doc_id from item_fates")) == {row["doc_id"] for row in corpus}
