"""State that an earlier release stored opens whole."""

import json
import shutil
from pathlib import Path

import pytest

from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import FORMAT_VERSION, Workspace, stated_version
from neardup_udfs.labels import Answers, clarified_rule
from neardup_udfs.labels.store import KINDS, LABELS, open_store
from neardup_udfs.state import history, publishing
from sittings import answers_in, logged

STORED = Path(__file__).with_name("workspaces")
ANSWERED = STORED / "format-2-answered"


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


def opened(root):
    return publishing.open_history(Workspace(root), is_demo=False)


def assert_history_goes_on(folder, built):
    stored = lines(folder / "state/merge_log.jsonl")
    assert built.rows("from merge_log") == [entry | {"answer_id": None} for entry in stored]
    assert built.column("select run_id from runs") == list(range(1, len(lines(folder / "state/runs.jsonl")) + 2))
    for name in history.LEDGERS:
        old, new = (lines(root / "state" / f"{name}.jsonl") for root in (folder, built.root))
        assert [{field: line[field] for field in was} for was, line in zip(old, new[: len(old)], strict=True)] == old, (
            name
        )


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_state_keeps_its_log_keepers_labels_and_overrides(neardup, version):
    folder = STORED / f"format-{version}"
    shutil.copytree(folder / "state", neardup.root / "state")
    built = neardup("run", folder / "corpus.jsonl", "--quick")
    assert built.status == 0, built.err
    assert_history_goes_on(folder, built)
    assert built.kept() == {"z-first", "notice", "notice-upper"}
    assert sorted(built.column("select reason from overrides")) == ["labelled distinct", "marked never by unnamed"]


def test_stored_answers_of_every_kind_decide_what_they_did_in_their_release(neardup):
    shutil.copytree(ANSWERED / "state", neardup.root / "state")
    built = neardup("run", ANSWERED / "corpus.jsonl", "--quick")
    assert built.status == 0, built.err
    assert_history_goes_on(ANSWERED, built)
    dropped = {row["doc_id"] for row in lines(ANSWERED / "corpus.jsonl")} - built.kept()
    assert dropped == {"footer0/1", "footer1/1", "footer2/1", "approved/0", "labelled/1"}
    for table, rows in json.loads((ANSWERED / "tables.json").read_text()).items():
        assert built.rows(f"select {', '.join(rows[0])} from {table} order by pair_key") == rows


@pytest.mark.parametrize("name", ["format-1", "format-2", "format-2-answered"])
def test_every_line_of_answers_reaches_the_log_with_every_field_and_in_order(tmp_path, name):
    state = shutil.copytree(STORED / name / "state", tmp_path / "state")
    opened(tmp_path).verify_answers(may_shrink=False)
    for kind in KINDS:
        for old, new in zip(lines(STORED / name / f"state/{kind}s.jsonl"), logged(state, kind), strict=True):
            assert (old | {"sequence": new["sequence"]}).items() <= new.items()
        assert not (state / f"{kind}s.jsonl").exists()
    log = lines(state / "answers.jsonl")
    assert [line["sequence"] for line in log] == list(range(1, len(log) + 1))
    assert log == sorted(log, key=lambda line: line.get("answered_at", ""))
    assert stated_version(state) == FORMAT_VERSION


def test_a_stored_clarification_keeps_its_round(tmp_path):
    state = shutil.copytree(ANSWERED / "state", tmp_path / "state")
    opened(tmp_path)
    with open_store(answers_in(state)) as store:
        assert (store.round, clarified_rule("Rule.", store)) == (2, "Rule.\nOne changed word is enough to differ.")


def test_a_label_that_names_no_definition_answered_the_first(tmp_path):
    state = shutil.copytree(STORED / "format-1/state", tmp_path / "state")
    opened(tmp_path)
    for definition, count in (("same_facts", 1), ("same_thing", 0)):
        with open_store(Answers(state, definition)) as store:
            assert len(store.current(LABELS)) == count


def test_a_file_that_lost_lines_is_noticed_and_adds_only_those_when_it_is_restored(tmp_path):
    state = shutil.copytree(ANSWERED / "state", tmp_path / "state")
    whole = (state / "causes.jsonl").read_bytes()
    (state / "causes.jsonl").write_bytes(whole.splitlines(True)[0])
    with pytest.raises(InputError, match="Restore the answers"):
        opened(tmp_path).verify_answers(may_shrink=False)
    for _ in range(2):
        (state / "causes.jsonl").write_bytes(whole.replace(b"\n", b"\r\n"))
        opened(tmp_path).verify_answers(may_shrink=False)
        assert [line["verdict"] for line in logged(state, "cause")] == ["harmless", "harmless", "withdrawn", "matters"]


def test_a_torn_line_is_set_aside_and_a_conflict_is_refused_with_nothing_moved(tmp_path):
    state = shutil.copytree(ANSWERED / "state", tmp_path / "state")
    whole = (state / "labels.jsonl").read_bytes()
    (state / "labels.jsonl").write_bytes(b"<<<<<<< HEAD\n" + whole)
    with pytest.raises(InputError, match=r"labels\.jsonl has a git conflict"):
        opened(tmp_path)
    assert [(state / name).exists() for name in ("causes.jsonl", "answers.jsonl")] == [True, False]
    (state / "labels.jsonl").write_bytes(whole + b'{"sequence": 9, "pair')
    opened(tmp_path)
    with open_store(answers_in(state)) as store:
        assert ("answers.damaged" in store.notices[0], len(store.history(LABELS))) == (True, whole.count(b"\n"))
    assert (state / "answers.damaged").read_bytes() == b'{"sequence": 9, "pair\n'


def test_a_merge_whose_excuse_is_gone_is_restored_and_answers_to_causes_keep_their_effect(neardup):
    folder = STORED / "format-2-excused"
    shutil.copytree(folder / "state", neardup.root / "state")
    built = neardup("run", folder / "corpus.jsonl", "--quick", "--skip-excuse", "typo")
    assert built.status == 0, built.err
    entries = built.rows("select dropped_id, event, reason from merge_log where run_id = 3 and level = 'document'")
    assert {(row["dropped_id"], row["event"]) for row in entries} == {
        (f"{name}/1", "restored") for name in ("bold", "rating", "typo")
    }
    for row, words in zip(entries, ['"**"', '"-"', '"recieve"'], strict=True):
        assert words in row["reason"]
    assert len(built.kept()) == len(lines(folder / "corpus.jsonl")) // 2 + 3
