"""Rows that are staged, read by DuckDB and exported come out as they went in."""

import csv
import gzip
import json
import tempfile
import uuid
from decimal import Decimal
from pathlib import Path

import duckdb
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from neardup_udfs.inputs import Staged, read_table, stage, write_kept

TEXTS = st.text(st.characters(codec="utf-8"), max_size=12) | st.sampled_from(
    ["007", "1e5", "NA", "=1+1", '"', "a,b;c\t|", "a\r\nb", "<script>", "_x000D_", "null", "2024-01-31", " a "]
)
VALUES = st.recursive(
    st.booleans() | st.integers(-(2**70), 2**70) | st.floats(allow_nan=False, allow_infinity=False) | TEXTS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "A", "b"]), inner, max_size=2),
    max_leaves=4,
)
DATABASE = duckdb.connect(config={"threads": 1})


def export(path, stem="kept_documents", **options):
    staged = stage([str(path)], [], path.parent / "staged", **options)
    rows = DATABASE.read_parquet(str(path.parent / "staged/rows.parquet"))
    table = rows.to_arrow_reader().read_all().select(staged.columns)
    return write_kept(table.to_reader(2), staged, path.parent / "out", stem)


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl.gz", "a.json", "a.parquet", "a.xlsx", "a.csv.zip"])
@seed(1)
@settings(max_examples=20, deadline=None, database=None)
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=4))
def test_strings_make_the_round_trip(name, cells):
    records = [{"doc_id": f"0{row}", "text": text, "note": note} for row, (text, note) in enumerate(cells)]
    form, _, compression = name.removeprefix("a.").partition(".")
    # A file that is mostly control characters is taken for binary.
    records.append({"doc_id": "last", "text": "word " * 1000, "note": ""})
    staged = Staged(0, [], "text", None, False, None, [], form, compression or None, "\t" if form == "tsv" else ";")
    with tempfile.TemporaryDirectory() as folder:
        path = write_kept(pa.Table.from_pylist(records).to_reader(), staged, Path(folder), "a")
        kept = export(path)
        assert kept.suffixes == Path(name).suffixes
        assert [row for _, row in read_table(kept, ["text"])] == records


@seed(2)
@settings(max_examples=60, deadline=None, database=None)
@given(st.lists(st.fixed_dictionaries({"text": TEXTS}, optional={"x": VALUES, "X": VALUES}), min_size=1, max_size=4))
def test_json_values_make_the_round_trip(records):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.jsonl")
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        assert [json.loads(line) for line in export(path).read_bytes().splitlines()] == records


def test_json_nulls_are_kept_where_the_input_spells_them(tmp_path):
    content = b'{"text":"a","note":null}\n{"text":"b","note":"x"}\n'
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(content))
    assert gzip.decompress(export(tmp_path / "a.jsonl.gz").read_bytes()) == content


def test_csv_keeps_its_delimiter_and_headers_and_becomes_utf8(tmp_path):
    (tmp_path / "a.csv").write_bytes("text;note;Note\r\n=café;007;x\r\n".encode("cp1252"))
    with export(tmp_path / "a.csv").open(encoding="utf-8", newline="") as handle:
        assert list(csv.reader(handle, delimiter=";")) == [["text", "note", "Note"], ["=café", "007", "x"]]


def test_parquet_keeps_its_types(tmp_path):
    columns = {
        "text": pa.array(["a"], pa.large_string()),
        "kind": pa.array(["x"]).dictionary_encode(),
        "meta": pa.array([{"at": 1}], pa.struct([("at", pa.timestamp("ms", "Asia/Tokyo"))])),
        "at": pa.array([1_706_745_600_000_000_001], pa.timestamp("ns", "Europe/Paris")),
        "took": pa.array([5], pa.duration("ms")),
        "embedding": pa.array([[0.5, 0.25]], pa.list_(pa.float32(), 2)),
    }
    table = pa.table(columns, metadata={"huggingface": "{}"})
    pq.write_table(table, tmp_path / "a.parquet")
    kept = pq.read_table(export(tmp_path / "a.parquet"))
    assert kept.equals(table) and kept.schema.metadata == table.schema.metadata


def test_parquet_types_that_duckdb_lacks_come_back_as_text(tmp_path):
    wide, key = Decimal("1" * 45 + ".25"), uuid.UUID(int=7)
    columns = {"text": ["a"], "wide": pa.array([wide], pa.decimal256(50, 2)), "key": pa.array([key.bytes], pa.uuid())}
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    assert pq.read_table(export(tmp_path / "a.parquet")).to_pylist() == [
        {"text": "a", "wide": str(wide), "key": str(key)}
    ]


def test_a_nested_field_is_not_exported_twice(tmp_path):
    record = {"data": {"key": 1, "words": "a"}, "metadata": {"scope": "x"}}
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    options = {"id_column": "data.key", "text_column": "data.words"}
    assert json.loads(export(tmp_path / "a.jsonl", **options).read_text()) == record
    assert json.loads(export(tmp_path / "a.jsonl", "kept_chunks", **options).read_text()) == record | {
        "data.words": "a"
    }


def test_excel_cells_are_never_formulas(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append(["=1+1"])
    book.save(tmp_path / "a.xlsx")
    cell = openpyxl.load_workbook(export(tmp_path / "a.xlsx")).active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_folder_gives_a_list_of_files_and_chunks_as_json_lines(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.md").write_text("# One")
    listing = export(tmp_path / "docs")
    assert listing.name == "kept_documents.csv"
    assert [row for _, row in read_table(listing, ["doc_id"])] == [
        {"doc_id": "a.md", "path": str(tmp_path / "docs/a.md"), "source": "docs", "title": "One"}
    ]
    assert json.loads(export(tmp_path / "docs", "kept_chunks").read_text())["text"] == "# One"


@pytest.mark.parametrize("form", ["csv", "jsonl", "json", "parquet", "xlsx", "csv.zst", "csv.bz2", "csv.xz"])
def test_an_export_of_no_rows_can_be_read(tmp_path, form):
    form, _, compression = form.partition(".")
    staged = Staged(0, ["text"], "text", None, False, None, [], form, compression or None)
    path = write_kept(pa.schema([("text", pa.string())]).empty_table().to_reader(), staged, tmp_path, "kept")
    assert list(read_table(path, ["text"])) == []
