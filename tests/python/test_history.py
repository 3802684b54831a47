"""The state's files: a publication adds to them whole or not at all, and damage to them is noticed."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from neardup_udfs import inputs
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import Workspace, connect, make_ready
from neardup_udfs.state import history, publishing

FORMAT_1 = Path(__file__).with_name("workspaces") / "format-1"


class Publisher:
    """Publishes made-up runs, with no dbt."""

    def __init__(self, root):
        self.workspace, self.state = Workspace(root), root / "state"
        root.mkdir()
        self.read("in.jsonl", '{"text": "one"}\n')

    def read(self, name, content):
        (self.workspace.root.parent / name).write_text(content)
        inputs.stage([str(self.workspace.root.parent / name)], [], self.workspace.staged_input)

    def open(self):
        return publishing.open_history(self.workspace, is_demo=False)

    def __call__(self, run_id, lines=1, key=None):
        rows = duckdb.connect().sql(f"select {run_id} as run_id, 'text ' || range as text from range({lines})")
        publishing.publish(
            self.workspace,
            is_demo=False,
            history_key=key or self.open().key,
            kept={"kept_documents": rows.select("text")},
            exports={"dropped": rows, "changes": rows},
            state={"runs": rows.limit(1), "merge_log": rows, "keepers": rows},
            feed=rows,
        )

    def run_ids(self, name):
        return [
            json.loads(line)["run_id"] for path in self.open().files(name) for line in path.read_text().splitlines()
        ]

    def everything(self):
        root = self.workspace.root
        return {path: path.read_bytes() for path in [*root.glob("*.jsonl"), *self.state.iterdir()]}


@pytest.fixture
def publish(tmp_path):
    publisher = Publisher(tmp_path / "sherlock")
    publisher(1, lines=3)
    return publisher


def test_logs_grow_and_keepers_are_replaced_in_parts_under_the_limit(publish, monkeypatch):
    monkeypatch.setattr(history, "PART_BYTES", 200)
    randomness, log = random.Random(1), [1, 1, 1]
    for run_id in range(2, 14):
        lines = randomness.choice([1, 7, 30])
        publish(run_id, lines)
        log += [run_id] * lines
        assert (publish.run_ids("merge_log"), publish.run_ids("keepers")) == (log, [run_id] * lines)
        listed = {path for name in history.LEDGERS for path in publish.open().files(name)}
        assert set(publish.state.glob("*.jsonl")) == listed
        assert max(path.stat().st_size for path in listed) <= 200
    assert publish.open().last_run()["run_id"] == 13


def test_a_build_cannot_add_to_a_history_that_moved_on(publish):
    key = publish.open().key
    publish(2)
    before = publish.everything()
    with pytest.raises(InputError, match="the history changed during this build"):
        publish(2, key=key)
    assert publish.everything() == before


def test_a_full_disk_publishes_nothing(publish, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    before = publish.everything()
    monkeypatch.setattr(publishing.os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        publish(2)
    assert publish.everything() == before


@pytest.mark.parametrize("moved", range(0, 10, 3))
def test_a_publication_that_was_cut_short_is_finished_and_stays_undelivered(publish, monkeypatch, moved):
    replace, moves = Path.replace, []

    def dies(path, target):
        if ".committed" in path.parts:
            if len(moves) == moved:
                raise KeyboardInterrupt
            moves.append(path)
        return replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", dies)
        publish(2)
    assert (publish.run_ids("runs"), publish.run_ids("keepers")) == ([1, 2], [2])
    for path in (publish.workspace.root / "changes.jsonl", publish.workspace.undelivered):
        assert json.loads(path.read_text())["run_id"] == 2


def test_only_our_own_exports_are_removed(publish):
    root = publish.workspace.root
    theirs = {"changes.md", "dropped.txt", "kept_documents.xlsx", "kept_documents.jsonl.bak"}
    for name in theirs:
        (root / name).write_text("mine")
    publish.read("in.csv", "text\none\n")
    publish(2)
    assert {path.name for path in root.glob("[!.]*.*")} == theirs | {
        "kept_documents.csv",
        "changes.jsonl",
        "dropped.jsonl",
    }


def conflicted(content):
    return b"<<<<<<< HEAD\n" + content + b"=======\n" + content + b">>>>>>> theirs\n"


@pytest.mark.parametrize(
    ("name", "damage", "said"),
    [
        ("keepers.jsonl", lambda content: content[:-5], "keepers.jsonl has 2 lines, but was published with 3"),
        ("merge_log.jsonl", lambda content: content.splitlines(True)[0], "has 1 lines"),
        ("runs.jsonl", lambda content: b"", "has 0 lines"),
        ("keepers.jsonl", lambda content: content.replace(b"text 1", b"text 7"), "is not as it was published"),
        ("merge_log.jsonl", conflicted, "merge_log.jsonl has a git conflict"),
        ("format.json", conflicted, "format.json has a git conflict"),
        ("format.json", lambda content: content[:40], "format.json cannot be read"),
    ],
)
def test_damage_is_named(publish, name, damage, said):
    path = publish.state / name
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=said):
        publish.open()


def test_line_ends_that_git_changed_are_no_damage(publish):
    for path in publish.state.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    publish(2)
    assert publish.run_ids("merge_log") == [1, 1, 1, 2]


def test_answers_may_grow_but_not_shrink_or_conflict(publish):
    labels = publish.state / "answers.jsonl"
    labels.write_bytes(b"{}\n" * 3)
    publish(2)
    labels.write_bytes(b"{}\n" * 4)
    publish.open().verify_answers(may_shrink=False)
    labels.write_bytes(b"{}\n" * 2)
    with pytest.raises(InputError, match="has 2 lines, but had 3"):
        publish.open().verify_answers(may_shrink=False)
    publish.open().verify_answers(may_shrink=True)
    labels.write_bytes(conflicted(b"{}\n" * 3))
    with pytest.raises(InputError, match="git conflict"):
        publish.open().verify_answers(may_shrink=True)


def test_the_ledgers_of_format_1_are_migrated_with_every_byte(tmp_path):
    shutil.copytree(FORMAT_1 / "state", tmp_path / "state")
    migrated = publishing.open_history(Workspace(tmp_path), is_demo=False)
    for name in ("runs.jsonl", "merge_log.jsonl", "keepers.jsonl"):
        assert (tmp_path / "state" / name).read_bytes() == (FORMAT_1 / "state" / name).read_bytes()
    assert migrated == history.read(tmp_path / "state")
    assert (migrated.feed_from, migrated.parts["row_log"][0]["lines"]) == (2, 6)


@pytest.mark.parametrize("name", ["keepers.jsonl", "merge_log.jsonl", "runs.jsonl"])
@pytest.mark.parametrize(
    "damage", [lambda content: content[:-9], lambda content: content.splitlines(True)[0], conflicted]
)
def test_a_damaged_format_1_is_refused_and_left_alone(tmp_path, name, damage):
    state = shutil.copytree(FORMAT_1 / "state", tmp_path / "state")
    (state / name).write_bytes(damage((state / name).read_bytes()))
    with pytest.raises(InputError, match=name):
        publishing.open_history(Workspace(tmp_path), is_demo=False)
    assert json.loads((state / "format.json").read_text()) == {"format_version": 1}


def test_a_state_stays_with_the_first_target(publish):
    workspace = publish.workspace
    assert workspace.for_target("prod", is_demo=False) == workspace
    workspace.claim("prod", is_demo=False)
    workspace.claim("dev", is_demo=False)
    roots = [workspace.for_target(name, is_demo=False).root for name in ("prod", "", "dev", "..")]
    assert roots == [workspace.root] * 2 + [workspace.root / "targets" / name for name in ("dev", "%2E%2E")]


@pytest.mark.parametrize("pattern", ["", "**/*.*"])
def test_an_old_workspace_in_the_input_is_not_read(tmp_path, pattern):
    shutil.copytree(FORMAT_1, tmp_path / "docs" / "old")
    (tmp_path / "docs" / "state").mkdir()
    (tmp_path / "docs" / "state" / "ohio.md").write_text("A folder that is only called state.")
    assert inputs.stage([str(tmp_path / "docs" / pattern)], [], tmp_path / "staged").rows == 1


def test_a_busy_database_is_told_from_a_damaged_one_whatever_its_path(tmp_path):
    database = tmp_path / "sherlock" / "neardup.duckdb"
    database.parent.mkdir()
    database.write_bytes(b"damaged" * 1000)
    make_ready(database)
    assert database.with_suffix(".duckdb.damaged").exists()

    hold = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    with subprocess.Popen(
        [sys.executable, "-c", hold, database], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        for read_only in (True, False):
            with pytest.raises(InputError, match="in use by another run"):
                connect(database, read_only=read_only)
