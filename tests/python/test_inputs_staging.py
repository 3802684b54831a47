"""Ids, parts, chunks, references, and when staging is done again."""

import json
import math
import os

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import load_staged, stage
from pipeline import staged_rows


def lines(path, records):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return str(path)


def staged_columns(folder):
    return staged_rows(folder).to_pydict()


@pytest.fixture
def run(tmp_path):
    def run(records, references=()):
        others = [lines(tmp_path / "reference.jsonl", references)] if references else []
        staged = stage([lines(tmp_path / "corpus.jsonl", records)], others, tmp_path / "staged")
        return staged, staged_columns(tmp_path / "staged")

    return run


def test_the_standard_columns_are_always_there(run):
    _, rows = run([{"doc_id": " a ", "text": None, "title": " ", "scope": 7}])
    assert {name: values[0] for name, values in rows.items() if values[0] is not None} == {
        **{"doc_id": " a ", "title": " ", "scope": 7},
        **{"_nd_row": 0, "_nd_is_reference": False, "_nd_doc_id": "a", "_nd_has_id": True},
        **{"_nd_text": "", "_nd_scope": "7"},
    }
    assert sum(name.startswith("_nd_") for name in rows) == 16


def test_derived_ids_depend_on_neither_order_nor_format(run, tmp_path):
    records = [{"text": "cat", "n": 2}, {"text": "dog", "n": 1}, {"text": "cat", "n": 3}]
    (tmp_path / "a.csv").write_text("n,text\n3,cat\n1,dog\n2,cat\n")
    stage([str(tmp_path / "a.csv")], [], tmp_path / "csv")
    staged, rows = run(records)
    ids = rows["_nd_doc_id"]
    assert ids == run(records[::-1])[1]["_nd_doc_id"][::-1] == staged_columns(tmp_path / "csv")["_nd_doc_id"][::-1]
    assert max(ids[::2]) == min(ids[::2]) + "-2"
    assert rows["_nd_has_id"] == [False] * 3
    assert "3 rows" in staged.notices[0]


def test_a_repeated_row_is_staged_once_whatever_the_order(run):
    records = [{"doc_id": "a", "text": "same", "note": note} for note in "xyz"]
    staged, rows = run([*records, {"doc_id": "b", "text": "same"}])
    assert (rows["_nd_doc_id"], rows["_nd_row"]) == (["a", "b"], [0, 1])
    assert rows["note"][:1] == run(records[::-1])[1]["note"] == run(records[1:] + records[:1])[1]["note"]
    assert "2 rows" in staged.notices[0]


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ({"doc_id": "a"}, {"doc_id": "a"}, "row 2 has the doc_id 'a' of .*row 1, with different text.*ordinal"),
        ({"doc_id": "a", "ordinal": 1}, {"doc_id": "a", "ordinal": 1}, "row 2 has the doc_id 'a' and ordinal '1'"),
        ({"doc_id": "a", "ordinal": 1}, {"doc_id": "a"}, "row 2 has no ordinal"),
        ({"doc_id": "a", "ordinal": 1, "scope": "x"}, {"doc_id": "a", "ordinal": 2}, "row 2.*one scope"),
        ({"chunk_id": "c"}, {"chunk_id": "c"}, "row 2 has the chunk_id 'c'.*unique"),
        ({"doc_id": "c", "embedding": [1]}, {"doc_id": "d", "chunk_id": "c"}, "both be the chunk 'c'"),
    ],
)
def test_an_id_names_one_thing(run, first, second, message):
    with pytest.raises(InputError, match=message):
        run([first | {"text": "one"}, second | {"text": "two"}])


def test_chunks_and_vectors(run):
    staged, rows = run(
        [
            {"chunk_id": "c", "text": "own chunk"},
            {"doc_id": "d", "chunk_id": "d1", "text": "first"},
            {"doc_id": "d", "chunk_id": "d2", "text": "second", "embedding": []},
            {"doc_id": "e", "text": "whole", "embedding": [0, 0]},
            {"doc_id": "f", "ordinal": 3, "text": "part", "embedding": "[1.5 nan]"},
            {"doc_id": "f", "ordinal": 4, "text": "part"},
        ]
    )
    assert rows["_nd_doc_id"] == ["c", "d", "d", "e", "f", "f"]
    assert rows["_nd_chunk_id"] == ["c", "d1", "d2", "e", "f#3", None]
    assert rows["_nd_embedding"][:4] == [None, None, None, [0, 0]]
    assert math.isnan(rows["_nd_embedding"][4][1])
    assert (staged.has_vectors, staged.dimensions) == (True, 2)


def test_a_null_inside_a_vector_is_nan(run):
    vectors = run([{"text": "a", "embedding": [1, None]}, {"text": "b"}])[1]["_nd_embedding"]
    assert math.isnan(vectors[0][1]) and vectors[1] is None


def test_references_keep_apart_and_leave_the_columns_alone(run):
    staged, rows = run(
        [{"id": 1, "text": "one"}], [{"id": "1", "body": "other", "extra": 1}, {"id": "b", "body": "two", "extra": 2}]
    )
    assert rows["_nd_doc_id"] == ["1", "reference:1", "b"]
    assert rows["_nd_is_reference"] == [False, True, True]
    assert (staged.columns, rows["id"][0], rows["text"]) == (["id", "text"], 1, ["one", "other", "two"])
    assert "'reference:'" in staged.notices[-1]


def test_a_reference_inside_the_input_folder_is_only_a_reference(tmp_path):
    lines(tmp_path / "data/test.jsonl", [{"text": "one"}])
    train = lines(tmp_path / "data/train.jsonl", [{"text": "two"}])
    stage([str(tmp_path / "data")], [train], tmp_path / "staged")
    assert staged_columns(tmp_path / "staged")["_nd_is_reference"] == [False, True]


def test_several_files_share_their_columns(tmp_path):
    (tmp_path / "a.csv").write_text("doc_id,text,Size\na,one,007\n")
    other = lines(tmp_path / "b.jsonl", [{"id": "b", "content": "two", "size": 8, "tags": ["x"]}])
    staged = stage([str(tmp_path / "a.csv"), other], [], tmp_path / "staged")
    rows = staged_columns(tmp_path / "staged")
    assert {name: rows[name] for name in staged.columns} == {
        "doc_id": ["a", "b"],
        "text": ["one", "two"],
        "Size": ["007", "8"],
        "tags": [None, ["x"]],
    }


def test_a_folder_of_shards_is_a_table(tmp_path):
    (data := tmp_path / "data").mkdir()
    for name in "ab":
        pq.write_table(pa.table({"doc_id": [name], "text": [name]}), data / f"{name}.parquet")
    (data / "README.md").write_text("# About")
    (data / "dataset_info.json").write_text('{"rows": 2}')
    staged = stage([str(data)], [], tmp_path / "staged")
    assert (staged.rows, staged.format) == (2, "parquet")
    assert "README.md" in str(staged.notices) and "dataset_info.json" in str(staged.notices)
    (data / "b.parquet").write_bytes(b"PAR1")
    with pytest.raises(InputError, match=r"b\.parquet is cut short"):
        stage([str(data)], [], tmp_path / "staged")


def test_a_literal_path_wins_over_a_glob(tmp_path):
    for name in ("a", "b", "[ab]"):
        lines(tmp_path / "in [1]" / f"{name}.jsonl", [{"text": name}])
    assert stage([str(tmp_path / "in [1]/[ab].jsonl")], [], tmp_path / "staged").rows == 1
    assert stage([str(tmp_path / "in [1]/*.jsonl")], [], tmp_path / "staged").rows == 3
    with pytest.raises(InputError, match="No file or folder matches"):
        stage([str(tmp_path / "*.csv")], [], tmp_path / "staged")


def test_staging_is_done_again_only_when_something_changed(tmp_path):
    corpus, folder = tmp_path / "a.jsonl", tmp_path / "staged"
    inputs = [lines(corpus, [{"text": "one", "other": "x"}])]
    first = stage(inputs, [], folder)
    written = (folder / "rows.parquet").stat()
    assert stage(inputs, [], folder) == first == load_staged(folder)
    assert (folder / "rows.parquet").stat().st_ino == written.st_ino

    before = corpus.stat()
    lines(corpus, [{"text": "two", "other": "x"}])
    os.utime(corpus, ns=(before.st_atime_ns, before.st_mtime_ns))
    stage(inputs, [], folder)
    assert staged_columns(folder)["_nd_text"] == ["two"]

    (folder / "rows.parquet").write_bytes(b"damaged")
    stage(inputs, [], folder)
    assert staged_columns(folder)["_nd_text"] == ["two"]
    assert stage(inputs, [], folder, text_column="other").text_column == "other"


def test_a_failure_leaves_what_was_staged(run, tmp_path):
    staged, rows = run([{"text": "one"}])
    with pytest.raises(InputError):
        run([{"text": "a", "embedding": [1]}, {"text": "b", "embedding": [1, 2]}])
    assert (load_staged(tmp_path / "staged"), staged_columns(tmp_path / "staged")) == (staged, rows)
    assert sorted(path.name for path in (tmp_path / "staged").iterdir()) == ["manifest.json", "rows.parquet"]
