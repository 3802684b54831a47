"""`neardup check` and `Checker` on the built demo. These tests build nothing."""

import io
import json
import os
import shutil
import subprocess
import sys
from unittest.mock import Mock

import duckdb
import pytest

from neardup import Checker, InputError
from neardup.checking import answer_stream
from neardup_udfs.building import compiled, snapshot
from neardup_udfs.common.workspace import Workspace
from writing import NOTICE, prose

PAGE = "wiki/gateway-offline-power"
BEES = (
    "Keep the hive on a stand, facing away from the prevailing wind. Open it only on a warm, still afternoon, "
    "and lift each frame slowly so that the bees stay calm. Look for eggs, which show that the queen is laying. "
    "Leave the colony 18 kilograms of honey for the winter, and feed it syrup if the stores feel light."
)


@pytest.fixture(scope="module")
def checker(demo):
    """A checker takes seconds to plan its SQL. It remembers, so each test gives it texts of its own."""
    with Checker(demo.root) as opened:
        yield opened


@pytest.fixture
def page(demo):
    return demo.value("select text from documents where doc_id = ?", PAGE)


@pytest.fixture(scope="module")
def unshared(demo):
    """Pages of two paragraphs that have no copy, as ids and texts."""
    rows = demo.rows(
        "select doc_id, text from documents where kind = 'unique' and doc_id != ? "
        "and len(string_split(text, chr(10) || chr(10))) > 1 order by doc_id",
        PAGE,
    )
    return [(row["doc_id"], row["text"]) for row in rows]


def stream(root, *lines):
    out = io.StringIO()
    encoded = [line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines]
    status = answer_stream(Workspace(root), encoded, out)
    return status, [json.loads(line) for line in out.getvalue().splitlines()]


def files(root):
    return {path: path.stat().st_mtime_ns for path in root.rglob("*")}


def test_each_verdict_has_its_keeper_and_reason(checker, page):
    copy = checker.check({"doc_id": "copy", "text": page})
    assert (copy.verdict, copy.keeper_id, copy.rung, copy.score) == ("duplicate", PAGE, "exact", 1)

    wrapped = checker.check({"doc_id": "wrapped", "text": page.replace(". ", ".\n")})
    assert (wrapped.verdict, wrapped.keeper_id, wrapped.rung) == ("duplicate", PAGE, "lexical")

    negated = checker.check({"doc_id": "negated", "text": page.replace("Restart the", "Do not restart the")})
    assert negated.verdict != "duplicate"

    edited = checker.check({"doc_id": "edited", "text": page.replace("spare adapter", "spare battery")})
    assert (edited.verdict, edited.keeper_id) == ("review", PAGE)
    assert "battery" in edited.reason

    unrelated = checker.check(prose(1))
    assert (unrelated.verdict, unrelated.keeper_id, unrelated.score) == ("new", None, None)


def test_a_typo_waits_for_review(checker, page):
    answer = checker.check(page.replace("dashboard", "dashbaord"))
    assert (answer.verdict, answer.keeper_id) == ("review", PAGE)


def test_a_copy_of_a_dropped_document_names_the_kept_one(demo, checker):
    dropped = demo.rows(
        "select text, family, title, canonical_id from item_fates inner join documents using (doc_id) "
        "where level = 'document' and fate = 'dropped' and rung = 'lexical'"
    )
    assert dropped
    for row in dropped:
        assert checker.check(row).keeper_id == row["canonical_id"]


def test_earlier_documents_of_the_stream_count(checker):
    assert checker.check({"doc_id": "z", "text": BEES}).verdict == "new"
    assert checker.check({"doc_id": "a", "text": BEES.replace(". ", ".\n")}).keeper_id == "z"
    assert checker.check({"doc_id": "b", "text": BEES.replace(". ", ".\n")}).keeper_id == "z"
    assert "figures_differ" in checker.check(BEES.replace("18", "25")).reason


def test_an_edit_does_not_match_its_old_self_and_replaces_it(checker, unshared):
    doc_id, page = unshared[0]
    assert checker.check({"doc_id": doc_id, "text": page}).verdict == "new"
    assert checker.check({"doc_id": doc_id, "text": NOTICE}).verdict == "new"
    assert checker.check(page).verdict == "new"
    assert checker.check(NOTICE).keeper_id == doc_id


def test_a_higher_priority_takes_the_keepers_place(checker, unshared):
    doc_id, page = unshared[1]
    better = checker.check({"doc_id": "better", "text": page, "priority": 1000})
    assert (better.verdict, better.replaces) == ("new", [doc_id])
    assert doc_id in better.reason
    assert checker.check(page).keeper_id == "better"
    best = checker.check({"doc_id": "best", "text": page, "priority": 2000})
    assert (best.replaces, "better" in best.reason) == (["better"], True)


def test_another_scope_is_kept_apart(checker, unshared):
    _, page = unshared[2]
    assert "other_scope" in checker.check({"doc_id": "first", "text": page, "scope": "acme"}).reason
    assert checker.check({"text": page, "scope": "acme"}).keeper_id == "first"


def test_lines_with_ordinals_add_up_to_one_document(checker, unshared):
    doc_id, page = unshared[3]
    parts = [{"doc_id": "parts", "ordinal": place, "text": text} for place, text in enumerate(page.split("\n\n", 1))]
    heading, whole = checker.check_many(parts)
    assert (heading.verdict, whole.keeper_id, whole.rung) == ("new", doc_id, "exact")


def test_a_bad_document_in_a_batch_is_named_by_its_number(checker):
    with pytest.raises(InputError, match=r'Document 2 of 2: .* no "text"'):
        checker.check_many([prose(2), {"title": "a"}])


def test_bad_lines_are_answered_and_the_stream_goes_on(demo, page):
    bad = {
        b"{": "not a JSON object",
        b'"text"': "not a JSON object",
        b"\n": "is empty",
        b"\xff\xfe": "not UTF-8",
        b'{"title": "a"}': 'no "text"',
        b'{"text": ["a"]}': "list or an object",
        b'{"text": "\\ud800"}': "surrogate",
        b'{"text": "a", "ordinal": "first"}': "ordinal is not a whole number",
        b'{"text": "a", "created_at": "soon"}': "created_at is not a date",
    }
    status, answers = stream(demo.root, *bad, {"text": page}, {"doc_id": 7, "text": "", "unknown": {"a": 1}})
    assert status == 2
    for number, (answer, cause) in enumerate(zip(answers, bad.values(), strict=False), 1):
        assert answer["line"] == number
        assert cause in answer["error"]
    assert answers[-2] == {
        "doc_id": "line-10",
        "verdict": "duplicate",
        "keeper_id": PAGE,
        "score": 1,
        "rung": "exact",
        "reason": "as whole documents, the texts are identical",
        "replaces": [],
    }
    assert answers[-1]["doc_id"] == "7"


def test_the_command_answers_at_once_while_the_database_is_held_and_writes_nothing(demo, page, tmp_path):
    root = shutil.copytree(demo.root, tmp_path / "it's [a] copy")
    with duckdb.connect(root / "neardup.duckdb"):
        before = files(root), files(demo.root)
        command = [sys.executable, "-m", "neardup", "check", "-w", root]
        buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=buffered
        ) as process:
            for text, verdict in ((page, "duplicate"), (BEES, "new")):
                print(json.dumps({"text": text}), file=process.stdin, flush=True)
                assert json.loads(process.stdout.readline())["verdict"] == verdict
        assert process.returncode == 0
        assert (files(root), files(demo.root)) == before


def test_a_snapshot_that_was_cut_short_leaves_the_last_one_whole(demo, page, tmp_path, monkeypatch):
    workspace = Workspace(shutil.copytree(demo.root, tmp_path / "copy"))
    monkeypatch.setattr(snapshot, "atomic_save", Mock(side_effect=KeyboardInterrupt))
    with duckdb.connect(workspace.root / "neardup.duckdb") as connection, pytest.raises(KeyboardInterrupt):
        connection.execute("delete from documents")
        snapshot.write(workspace, compiled.load(workspace.compiled), connection)
    with Checker(workspace.root) as checker:
        assert checker.check(page).keeper_id == PAGE


@pytest.mark.parametrize("part", ["check/chunk_places.*.parquet", "check/models.json", "indexes/*/manifest.json"])
@pytest.mark.parametrize(
    "damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"[1]")], ids=["gone", "torn"]
)
def test_a_damaged_cache_is_refused_with_the_remedy(demo, tmp_path, part, damage):
    for folder in ("check", "indexes"):
        shutil.copytree(demo.root / "cache" / folder, tmp_path / "cache" / folder)
    damage(next((tmp_path / "cache").glob(part)))
    with pytest.raises(InputError, match="neardup run"):
        Checker(tmp_path)


def test_a_workspace_without_a_run_is_refused(tmp_path):
    with pytest.raises(InputError, match="no published run"):
        Checker(tmp_path / "absent")
    assert not (tmp_path / "absent").exists()


def test_importing_neardup_loads_no_checker():
    code = "import sys, neardup; sys.exit('pyarrow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
