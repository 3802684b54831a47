"""A scope or an id is found in a partition's path and inside another column."""

import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from neardup import project
from neardup.checking.lines import LineReader
from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import stage
from pipeline import staged_rows

SCOPES = ["north/east", "south", None]
METADATA = [{"scope": scope, "source": "a.pdf"} for scope in SCOPES]


def rows_of(path, **options):
    folder = path.parent / "staged"
    stage([str(path)], [], folder, **options)
    return staged_rows(folder).to_pydict()


def saved(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_partitions_are_columns(tmp_path):
    table = pa.table({"id": ["a", "b", "c"], "text": ["same"] * 3, "scope": SCOPES, "year": [2023, 2024, 2024]})
    pq.write_to_dataset(table, tmp_path / "data", partition_cols=["scope", "year"])
    rows = rows_of(tmp_path / "data")
    assert sorted(zip(rows["id"], rows["_nd_scope"], rows["year"], strict=True)) == [
        ("a", "north/east", "2023"),
        ("b", "south", "2024"),
        ("c", None, "2024"),
    ]


def test_a_column_of_the_file_outranks_its_path(tmp_path):
    (folder := tmp_path / "scope=path").mkdir()
    assert rows_of(saved(folder / "a.jsonl", [{"text": "a", "Scope": "own"}]))["_nd_scope"] == ["own"]


def test_documents_take_their_scope_from_a_folder(tmp_path):
    for folder in ("scope=north/guides", "shared"):
        (tmp_path / "docs" / folder).mkdir(parents=True)
        (tmp_path / "docs" / folder / "a.txt").write_text("same")
    assert rows_of(tmp_path / "docs")["_nd_scope"] == ["north", None]


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        (lambda meta: {"page_content": "same", "metadata": meta, "type": "Document"}, {}),
        (lambda meta: {"id_": str(meta), "text": "same", "metadata": meta | {"empty": {}}, "embedding": None}, {}),
        (lambda meta: {"content": "same", "meta": meta}, {}),
        (lambda meta: {"text": "same", "metadata": json.dumps(meta)}, {}),
        (lambda meta: {"text": "same", "metadata.scope": meta["scope"]}, {}),
        (lambda meta: {"kwargs": {"page_content": "same", "metadata": meta}}, {"text_column": "kwargs.page_content"}),
    ],
)
def test_a_scope_in_the_metadata(tmp_path, shape, options):
    rows = rows_of(saved(tmp_path / "a.jsonl", map(shape, METADATA)), **options)
    assert (rows["_nd_scope"], rows["_nd_text"], rows["_nd_source"]) == (SCOPES, ["same"] * 3, [None] * 3)


def test_metadata_in_csv_and_in_a_parquet_map(tmp_path):
    pd.DataFrame({"text": "same", "metadata": METADATA}).to_csv(tmp_path / "a.csv", index=False)
    maps = pa.array(METADATA, pa.map_(pa.string(), pa.string()))
    pq.write_table(pa.table({"text": ["same"] * 3, "metadata": maps}), tmp_path / "a.parquet")
    assert rows_of(tmp_path / "a.csv")["_nd_scope"] == rows_of(tmp_path / "a.parquet")["_nd_scope"] == SCOPES


def test_a_title_in_the_metadata_changes_no_derived_id(tmp_path):
    titled = rows_of(saved(tmp_path / "a.jsonl", [{"text": "a", "metadata": {"title": "One"}}]))
    plain = rows_of(saved(tmp_path / "b.jsonl", [{"text": "a"}]))
    assert (titled["_nd_title"], titled["_nd_doc_id"]) == (["One"], plain["_nd_doc_id"])


def test_options_take_dotted_paths(tmp_path):
    record = {"page": {"ref": {"Key": 7}, "words": "one"}, "meta": {"scope": "x"}}
    rows = rows_of(saved(tmp_path / "a.jsonl", [record]), id_column="page.ref.key", text_column="page.words")
    assert (rows["_nd_doc_id"], rows["_nd_text"]) == (["7"], ["one"])
    settings = project.defaults() | {"id_column": "page.ref.key", "text_column_used": "page.words", "fields": []}
    checked = LineReader(pq.read_schema(tmp_path / "staged/rows.parquet"), settings).read(record).roles
    assert (checked["doc_id"], checked["text"], checked["scope"]) == ("7", "one", "x")
    with pytest.raises(InputError, match=r"no column 'page\.gone'"):
        rows_of(tmp_path / "a.jsonl", text_column="page.gone")
