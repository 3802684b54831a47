import hashlib
import json
import random
import subprocess
import sys

import duckdb
import pyarrow as pa
import pytest

from compiled import Models
from neardup_udfs.labels import import_labels, pair_key, text_key
from neardup_udfs.labels.store import CAUSES, CLARIFICATIONS, KINDS, LABELS, OVERRIDES, open_store
from sittings import answers_in


def add(state, a_text, verdict="duplicate"):
    answer = {"pair_key": pair_key(a_text, "b"), "a_text": a_text, "b_text": "b", "labeller": "first"}
    with open_store(answers_in(state)) as store:
        store.append([answer | {"kind": "label", "verdict": verdict}])


def read_with_sql(state):
    query = "select sequence, a_text from read_json(?, format = 'newline_delimited') order by sequence"
    return duckdb.execute(query, [str(state / "answers.jsonl")]).fetchall()


def test_keys_ignore_ascii_spacing_and_order_and_nothing_else():
    assert text_key(" a\r\n\tb\f") == hashlib.sha256(b"a b").hexdigest()
    assert len({text_key(text) for text in ("a b", "A b", "a\u00a0b", "a\vb", "\u00a0a b")}) == 5
    smaller, larger = sorted([text_key("a"), text_key("b")])
    assert pair_key("a", "b") == pair_key("b", "a") == smaller[:16] + larger[:16]


def test_an_import_of_nothing_creates_the_log(tmp_path):
    assert import_labels([], answers_in(tmp_path / "state")) == []
    assert (tmp_path / "state" / "answers.jsonl").read_bytes() == b""


def test_the_latest_line_wins_and_a_withdrawal_leaves_no_answer(tmp_path):
    for text, verdict in [("a", "duplicate"), ("a", "distinct"), ("c", "duplicate"), ("c", "withdrawn")]:
        add(tmp_path, text, verdict)
    with open_store(answers_in(tmp_path)) as store:
        assert [(each["a_text"], each["verdict"]) for each in store.current(LABELS).values()] == [("a", "distinct")]
    assert len(read_with_sql(tmp_path)) == 4


@pytest.mark.parametrize("torn", [b'{"seq', '{"sequence": 2, "a_text": "重'.encode()[:-1], b"\0\0\0\0", b"{}\n"])
def test_a_torn_line_is_set_aside(tmp_path, torn):
    add(tmp_path, "one\u2028line")
    with (tmp_path / "answers.jsonl").open("ab") as file:
        file.write(torn)
    [notice] = import_labels([], answers_in(tmp_path))
    assert "answers.damaged" in notice
    assert torn in (tmp_path / "answers.damaged").read_bytes()
    assert read_with_sql(tmp_path) == [(1, "one\u2028line")]
    add(tmp_path, "two")
    assert read_with_sql(tmp_path) == [(1, "one\u2028line"), (2, "two")]


def test_a_line_that_lacks_only_its_line_end_is_kept(tmp_path):
    add(tmp_path, "one")
    path = tmp_path / "answers.jsonl"
    path.write_bytes(path.read_bytes().rstrip())
    add(tmp_path, "two")
    assert read_with_sql(tmp_path) == [(1, "one"), (2, "two")]


def test_the_answers_of_two_merged_branches_all_count(tmp_path):
    for branch in ("ours", "theirs"):
        add(tmp_path / branch, branch)
        add(tmp_path / branch, f"{branch} too")
    merged = b"".join((tmp_path / branch / "answers.jsonl").read_bytes() for branch in ("ours", "theirs"))
    (tmp_path / "answers.jsonl").write_bytes(merged)
    add(tmp_path, "later")
    assert read_with_sql(tmp_path) == list(enumerate(["ours", "theirs", "ours too", "theirs too", "later"], 1))


def test_the_store_and_the_model_agree_on_which_answers_stand(tmp_path, demo):
    draw = random.Random(0).choice
    with open_store(answers_in(tmp_path)) as store:
        lines = store.append(
            dict.fromkeys(("pair_key", "cause", "text", "a_text", "b_text"), draw("xyz"))
            | {"kind": kind.name, "labeller": draw("aAb"), "verdict": draw([kind.yes, kind.no, "withdrawn"])}
            | {"round": draw([1, 2]), "is_adjudication": draw([None, False, True])}
            | {"definition": draw(["same_facts", "same_story"])}
            for kind in [LABELS, OVERRIDES, CAUSES, CLARIFICATIONS] * 60
        )
        standing = [record["sequence"] for record in store.in_force(*KINDS.values())]
    models, columns = Models(demo), {name for line in lines for name in line}
    models.fill("state_answers", pa.table({name: [line.get(name) for line in lines] for name in columns}))
    assert sorted(row["sequence"] for row in models.build("answers")) == standing
    assert len(standing) > 10


def test_processes_that_append_at_once_lose_nothing(tmp_path):
    script = """
import pathlib, sys
from neardup_udfs.labels.store import Answers, open_store
print(flush=True)
sys.stdin.read()
for number in range(15):
    answer = dict(pair_key=str(number), a_text="a" * 9000, b_text="b", labeller=sys.argv[2], verdict="distinct")
    with open_store(Answers(pathlib.Path(sys.argv[1]), "same_facts")) as store:
        store.append([answer | dict(kind="label")])
"""
    writers = [
        subprocess.Popen([sys.executable, "-c", script, tmp_path, name], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        for name in ("first", "second")
    ]
    for writer in writers:
        with writer.stdout:
            writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait(30) for writer in writers] == [0, 0]
    lines = (tmp_path / "answers.jsonl").read_bytes().splitlines()
    assert [json.loads(line)["sequence"] for line in lines] == list(range(1, 31))
