"""A corpus that changes from run to run."""

import json
import random
import shutil

import pytest

from pipeline import Built, CommandLine
from writing import FOOTER, LEAVE, LEAVE_REWRITTEN, NOTICE, RUNBOOK, prose

DECISIONS = """
    select least(a_hash, b_hash) as a, greatest(a_hash, b_hash) as b, list(distinct decision order by decision) as made
    from verdicts where level = 'chunk' group by all order by all
"""


def events(built):
    """The last run's log entries."""
    rows = built.rows("select * from merge_log where run_id = (select max(run_id) from runs)")
    return {(row["event"], row["dropped_id"], row["canonical_id"]) for row in rows}


def exported(built, name):
    return [json.loads(line) for line in (built.root / name).read_text().splitlines()]


def damage_all_but_state_and_vectors(root):
    caches = [path for path in root.glob("cache/**/*") if path.is_file() and "vectors" not in path.parent.name]
    for path in [*caches, root / "neardup.duckdb"]:
        path.write_bytes(b"damaged" * 1000)


def version(name, title, space):
    return {"text": prose(name, 80).replace(". ", f".{space}"), "title": title}


class TestAHistory:
    """Four runs. `m0` has many copies, `single` and `p0` have one each, and `leave/1` is a rewrite."""

    @pytest.fixture(scope="class")
    @classmethod
    def after(cls, tmp_path_factory):
        line, copies = CommandLine(tmp_path_factory.mktemp("history")), {}
        corpus = {f"m{n}": {"text": RUNBOOK} for n in range(10)} | {"single": {"text": NOTICE}}
        corpus |= {"leave/0": {"text": LEAVE}, "leave/1": {"text": LEAVE_REWRITTEN}}
        corpus |= {f"p{n}": {"text": FOOTER} for n in range(2)}
        for name in ("seat", "rank"):
            corpus |= {f"{name}/page": {"text": prose(name, 80)}, f"{name}/copy": version(name, "X200", "\n")}
            corpus[f"{name}/page"]["created_at"] = "2020-01-01"

        def run(name, *options):
            line.run([{"doc_id": doc_id} | row for doc_id, row in corpus.items()], *options)
            copies[name] = Built(shutil.copytree(line.root, line.folder / name))

        run("first")

        merging = ("--threshold", "0.85", "--skip-rule", "thin_residual")
        corpus |= {"a-copy": {"text": RUNBOOK}, "a-single": {"text": NOTICE}, "new": {"text": prose("new")}}
        # Each of these matches the page and conflicts with its copy. The first is closer, and the second outranks both.
        corpus["seat/a-new"] = version("seat", "X300", " ")
        corpus["rank/a-new"] = version("rank", "X300", "  ") | {"priority": 1}
        run("grown", *merging)

        damage_all_but_state_and_vectors(line.root)
        run("damaged", *merging)

        del corpus["m0"]
        corpus["single"] = {"text": prose("edited")}
        corpus["p1"]["priority"] = 1
        run("changed", "--set", "prefix=A passage: ")
        return copies

    def test_a_first_run_merges_copies_and_asks_about_a_rewrite(self, after):
        pages = {("merged", f"{name}/copy", f"{name}/page") for name in ("seat", "rank")}
        copies = {("merged", f"m{n}", "m0") for n in range(1, 10)}
        assert events(after["first"]) == {("merged", "p1", "p0"), *copies, *pages}
        assert after["first"].value("select count(*) from review_queue") == 1

    def test_one_more_version_of_a_page_leaves_its_copy_dropped(self, after):
        for name in ("seat", "rank"):
            assert after["grown"].kept(name) == after["changed"].kept(name) == {f"{name}/page", f"{name}/a-new"}

    def test_later_copies_join_their_keepers(self, after):
        built = after["grown"]
        assert events(built) == {
            ("merged", "a-copy", "m0"),
            ("merged", "a-single", "single"),
            ("merged", "leave/1", "leave/0"),
        }
        changes = {(row["change"], row["doc_id"]) for row in exported(built, "changes.jsonl")}
        assert changes == {("add", "new"), ("add", "seat/a-new"), ("add", "rank/a-new"), ("remove", "leave/1")}

    def test_a_group_keeps_its_id_through_new_members_and_keepers(self, after):
        group = "select group_id from document_groups where doc_id = ?"
        first = after["first"].value(group, "m0")
        assert after["grown"].value(group, "a-copy") == after["changed"].value(group, "a-copy") == first

    def test_a_text_is_embedded_once_for_each_model(self, after):
        assert after["changed"].column("select texts_embedded from runs order by run_id") == [9, 2, 0, 12]
        score = "select score from candidate_pairs where a_chunk like 'leave/0#%' and b_chunk like 'leave/1#%'"
        assert after["first"].value(score) != after["changed"].value(score)

    def test_damaged_caches_and_database_are_made_again(self, after):
        rewrite = "from pair_decisions where a_chunk like 'leave/%' order by all"
        for query in (rewrite, "from merge_log", "from document_groups order by all"):
            assert after["damaged"].rows(query) == after["grown"].rows(query) != []
        assert exported(after["damaged"], "changes.jsonl") == []

    def test_a_keeper_that_leaves_changes_or_is_outranked_is_replaced(self, after):
        built = after["changed"]
        assert events(built) == {
            ("restored", "a-copy", "m0"),
            ("restored", "a-single", "single"),
            ("restored", "leave/1", "leave/0"),
            ("restored", "p1", "p0"),
            ("merged", "p0", "p1"),
            *(("keeper_changed", f"m{n}", "a-copy") for n in range(1, 10)),
        }
        reasons = dict(built.column("select [dropped_id, reason] from merge_log where run_id = 4"))
        assert (reasons["a-copy"], reasons["a-single"]) == ("its keeper left the input", "its keeper was edited")
        assert "higher priority" in reasons["p0"]
        dropped = [row for row in exported(built, "dropped.jsonl") if row["level"] == "document"]
        assert {row["canonical_id"] for row in dropped} == {"a-copy", "p1", "seat/page", "rank/page"}
        stale = "from candidate_pairs where a_chunk like 'm0#%' or (b_chunk like 'single#%' and rung = 'exact')"
        assert built.rows(stale) == []


@pytest.mark.parametrize(("seed", "screen"), [(1, "off"), (2, "on")])
def test_a_random_history_decides_as_a_fresh_run_does(neardup, demo, tmp_path_factory, monkeypatch, seed, screen):
    monkeypatch.setattr("neardup_udfs.search.update.MAX_EXACT_KEYS", 0)  # so that so few vectors get a graph
    randomness = random.Random(seed)
    pool = demo.rows("select doc_id, title, family, text from documents order by doc_id")
    options = ["--threshold", "0.92", "--set", "accept_changes=true", "--set", f"screen={screen}"]
    fresh = CommandLine(tmp_path_factory.mktemp("fresh"))
    for line in (neardup, fresh):
        shutil.copytree(demo.root / "cache" / "vectors", line.root / "cache" / "vectors")

    for _ in range(2):
        corpus = [dict(row) for row in randomness.sample(pool, 100)]
        for row in randomness.sample(corpus, 10):
            row["text"] = randomness.choice(pool)["text"]
        built = neardup.run(corpus, *options)
    again = fresh.run(corpus, *options)

    made, expected = ({json.dumps(row) for row in each.rows(DECISIONS)} for each in (built, again))
    # A screen is fitted to the corpus that it first sees, so its weakest candidates may differ.
    assert len(made ^ expected) <= (0.15 * len(expected) if screen == "on" else 0)
    assert len(built.kept()) == len(again.kept())
    assert set(built.column("select distinct doc_id from item_fates")) == {row["doc_id"] for row in corpus}
