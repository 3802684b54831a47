"""Fields, chats and the other columns of a row, as they are staged and as `check` reads them."""

import csv
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from neardup import project
from neardup.checking.lines import LineReader
from neardup_udfs.common import fields
from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import stage, write_kept
from neardup_udfs.inputs.records import is_content
from pipeline import staged_rows

BOOKKEEPING = project.defaults()["bookkeeping"]
CHAT = [{"role": "user", "content": "Is it open?"}, {"role": "assistant", "content": "Until six."}]


def saved(path, rows):
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), path)
    elif path.suffix == ".csv":
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows({k: json.dumps(v) if isinstance(v, list) else v for k, v in row.items()} for row in rows)
    else:
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


@pytest.fixture
def read(tmp_path):
    """Stages rows, and shows that `check` reads each of them as the build does."""

    def read(rows, suffix=".jsonl", text_column=(), keep=None):
        files = [saved(tmp_path / f"rows{suffix}", rows)]
        staged = stage(files, [], tmp_path / "out", text_column=text_column, keep=keep, bookkeeping=BOOKKEEPING)
        table = staged_rows(tmp_path / "out")
        settings = {"text_column": text_column, "text_column_used": staged.text_column, "fields": staged.fields}
        reader = LineReader(table.schema, project.defaults() | settings | {"keep": keep})
        for role in ("text", "other_columns", "priority"):
            assert [reader.read(row).roles[role] for row in rows] == table[f"_nd_{role}"].to_pylist()
        return staged, table.to_pydict()

    return read


def test_any_fields_come_back_from_their_text():
    randomness = random.Random(0)
    pieces = ["\n", "\n\n", "‣ ", "b: ", "a", " ", ":"]
    for _ in range(500):
        record = [(name, "".join(randomness.choices(pieces, k=5))) for name in randomness.choices("ab", k=3)]
        found = fields.split(fields.join(record))
        assert [(name, value.split()) for name, value in found] == [(name, value.split()) for name, value in record]
    assert fields.split("Note: plain\n\n‣ a: b") == [("", "Note: plain\n\n‣ a: b")]


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
def test_fields_keep_their_names_in_every_format(read, suffix):
    rows = [{"Title": "Tides", "year": 2015, "shelf": "x"}, {"Title": " ", "year": 2016}, {"Title": None, "shelf": "y"}]
    staged, found = read(rows, suffix, ["Title", "year"])
    assert found["_nd_text"] == ["‣ Title: Tides\n\n‣ year: 2015", "‣ year: 2016", ""]
    assert (found["_nd_title"][0], found["_nd_other_columns"]) == ("Tides", [None] * 3)
    assert "Compared 'Title', 'year'. Not compared: 'shelf'." in staged.notices


def test_a_file_may_lack_a_field_that_another_has(tmp_path):
    files = [saved(tmp_path / "a.csv", [{"name": "Inn"}]), saved(tmp_path / "b.csv", [{"name": "Inn", "city": "Ely"}])]
    stage(files, [], tmp_path / "out", text_column=["name", "city"])
    texts = staged_rows(tmp_path / "out")["_nd_text"].to_pylist()
    assert texts == ["‣ name: Inn", "‣ name: Inn\n\n‣ city: Ely"]
    with pytest.raises(InputError, match=r"no column 'town'.*--text-column"):
        stage(files, [], tmp_path / "out", text_column=["name", "town"])


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
def test_a_chat_has_its_roles_in_both_layouts(read, suffix):
    shared = [{"from": "human", "value": "Is it open?"}, {"from": "gpt", "value": "Until six."}]
    for row in ({"messages": CHAT}, {"conversations": shared}):
        assert read([row], suffix)[1]["_nd_text"] == ["‣ user: Is it open?\n\n‣ assistant: Until six."]


def test_all_of_a_turn_counts_and_a_chat_is_written_back_as_it_came(read, tmp_path):
    calls = [[{"role": "assistant", "tool_calls": [{"name": name}]}] for name in ("open", "close")]
    pictures = [[{"role": "user", "content": [{"type": "text", "text": "What?"}, {"image": name}]}] for name in "ab"]
    rows = [{"messages": turns} for turns in [CHAT, CHAT[::-1], *calls, *pictures]]
    staged, found = read(rows)
    assert len(set(found["_nd_text"])) == len(rows)
    kept = write_kept(pa.table({"messages": found["messages"]}).to_reader(), staged, tmp_path, "kept_documents")
    assert [json.loads(line) for line in kept.read_text().splitlines()] == rows


def test_a_chat_may_be_one_field_of_several(read):
    [text] = read([{"system": "Be brief.", "chosen": CHAT}], text_column=["system", "chosen"])[1]["_nd_text"]
    assert list(fields.by_name(text)) == ["system", "chosen user", "chosen assistant"]


def test_beside_a_guessed_text_only_content_is_compared(read):
    where = {"origin": "https://example.org/a", "kept_in": "docs/guide/a.md", "seen": "2024-05-01T09:00:00Z"}
    rows = [{"id": 1, "body": "Yes.", "question": "Open?", "tags": ["a"], "userId": 7, "scope": "x", **where}]
    staged, found = read([*rows, {"id": 2, "body": "No."}])
    assert found["_nd_other_columns"] == ['‣ question: Open?\n\n‣ tags: ["a"]', None]
    assert (
        staged.notices[-1]
        == "Compared 'body', 'question', 'tags'. Not compared: 'userId', 'origin', 'kept_in', 'seen'."
    )


def test_bookkeeping_is_known_by_its_name():
    bookkeeping = ["Issue key", "Unnamed: 0", "__index_level_0__", "updatedAt", "cluster", "truth_level", "metadata"]
    content = ["answerKey", "ground_truth", "label", "doi", "year", "size", "cooking time", "paid", "作者"]
    assert [name for name in bookkeeping + content if is_content(name, BOOKKEEPING)] == content


def test_a_priority_in_words_is_no_reason_to_refuse_a_file(read):
    staged, found = read([{"text": "a", "Priority": level} for level in ("High", "P2", "")], ".csv")
    assert found["_nd_priority"] == found["_nd_other_columns"] == [None] * 3
    assert any("'Priority'" in notice and "does not choose the keeper" in notice for notice in staged.notices)


def test_the_column_to_keep_by_holds_numbers_or_dates(read):
    rows = [{"text": "a", "stars": 3, "edited": "1970-01-02", "mood": "good"}]
    assert [read(rows, keep=name)[1]["_nd_priority"] for name in ("stars", "edited")] == [[3], [86400]]
    for name, message in (("mood", "'good' is not a number"), ("latest", "no column 'latest'.*--keep")):
        with pytest.raises(InputError, match=message):
            read(rows, keep=name)
