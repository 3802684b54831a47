"""Tables as people save them give the same rows as the clean file, or a message that says what is wrong."""

import bz2
import gzip
import io
import json
import lzma
import zipfile
from datetime import datetime

import duckdb
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font, PatternFill

from document_files import strict
from neardup_udfs.common import settings
from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import limits, pieces, read_header, read_table, stage
from neardup_udfs.inputs.encoding import decode
from pipeline import staged_rows

ROWS = [("007", "Un café, s’il vous plaît"), ("1e5", 'Say "when".\nThen stop; wait.'), ("NA", "NA")]
CSV = 'doc_id,text\n007,"Un café, s’il vous plaît"\n1e5,"Say ""when"".\nThen stop; wait."\nNA,NA\n'
SEMICOLONS = 'doc_id;text\r\n007;Un café, s’il vous plaît\r\n1e5;"Say ""when"".\nThen stop; wait."\r\nNA;NA\r\n'
RECORDS = [{"doc_id": doc_id, "text": text} for doc_id, text in ROWS]
JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def workbook(rows, cover=False):
    book = openpyxl.Workbook()
    if cover:
        book.active.append(["About this export"])
    sheet = book.create_sheet("data") if cover else book.active
    for row in rows:
        sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def parquet(table):
    pq.write_table(table, buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


PARQUET = parquet(pa.Table.from_pylist(RECORDS))
XLSX = workbook([("doc_id", "text"), *ROWS])


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        staged = stage([str(path)], [], tmp_path / "staged", **options)
        return staged, staged_rows(tmp_path / "staged").to_pydict()

    return read


SAME_ROWS = {
    "clean.csv": CSV,
    "semicolons.csv": SEMICOLONS,
    "hint.csv": "sep=;\r\n" + SEMICOLONS,
    "bom.csv": CSV.encode("utf-8-sig"),
    "windows.csv": SEMICOLONS.encode("cp1252"),
    "wide.csv": CSV.encode("utf-16"),
    "wide_unmarked.csv": CSV.encode("utf-16-be"),
    "titled.csv": "Export of the wiki; March\nTitle,Wiki\n\n" + CSV,
    "empty_rows.csv": CSV.replace("\nNA", "\n\n,\n  \nNA") + ",\n\n",
    "padded_header.csv": CSV.replace("doc_id,text", "DOC_ID, Text "),
    "padded.csv": 'doc_id, text\n007, "Un café, s’il vous plaît"\n1e5, "Say ""when"".\nThen stop; wait."\nNA, NA',
    "spare_column.csv": SEMICOLONS.replace("\r\n", ";\r\n"),
    "joined.csv": CSV.replace("\nNA", "\ndoc_id,text\nNA"),
    "tabs.tsv": SEMICOLONS.replace(";", "\t").replace("stop\t", "stop;"),
    "unicode_text.txt": SEMICOLONS.replace(";", "\t").replace("stop\t", "stop;").encode("utf-16"),
    "it's [1] * {{ x }}.CSV": CSV,
    "clean.jsonl": JSONL,
    "gaps.jsonl": ("\n" + JSONL.replace("\n", "\r\n\r\n")).encode("utf-8-sig"),
    "wide.jsonl": JSONL.encode("utf-16"),
    "lines.json": JSONL,
    "array.json": json.dumps(RECORDS),
    "indented.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"count": 3, "data": RECORDS}),
    "by_column.json": json.dumps({name: dict(enumerate(row[name] for row in RECORDS)) for name in RECORDS[0]}),
    "clean.parquet": PARQUET,
    "clean.xlsx": XLSX,
    "strict.xlsx": strict(XLSX),
    "titled.xlsx": workbook([("Export",), (), (None, "Doc ID", " Text "), *[(None, *row) for row in ROWS]], cover=True),
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "unpacked.csv.gz": CSV,
    "packed.jsonl.bz2": bz2.compress(JSONL.encode()),
    "packed.jsonl.xz": lzma.compress(JSONL.encode()),
    "packed.jsonl.zst": pa.compress(JSONL.encode(), "zstd", asbytes=True),
    "packed.zip": zipped({"export/rows.csv": CSV, "__MACOSX/export/._rows.csv": "\0"}),
}


@pytest.mark.parametrize("name", SAME_ROWS)
def test_every_form_gives_the_same_rows(read, name):
    staged, rows = read(name, SAME_ROWS[name])
    assert list(zip(rows["_nd_doc_id"], rows["_nd_text"], strict=True)) == ROWS
    assert list(zip(rows[staged.id_column], rows[staged.text_column], strict=True)) == ROWS
    assert len(staged.columns) == 2


REFUSED = {
    "cut.csv.gz": (gzip.compress(CSV.encode())[:-12], "cut short"),
    "cut.csv.bz2": (bz2.compress(CSV.encode())[:-12], "cut short"),
    "cut.csv.zst": (pa.compress(CSV.encode(), "zstd", asbytes=True)[:-12], "cut short"),
    "cut.zip": (zipped({"rows.csv": CSV})[:-30], "cut short"),
    "cut.parquet": (PARQUET[:-20], "cut short"),
    "cut.xlsx": (XLSX[:-200], "cut short"),
    "cut.jsonl": (JSONL[:-5], "row 3 is not valid JSON.*cut short"),
    "cut.json": (json.dumps(RECORDS)[:-1], "after row 3.*cut short"),
    "cut_in_quote.csv": (CSV[: CSV.index("Then")], "row 3 opens a quote"),
    "cut_in_quote.tsv": ('id\ttext\n1\t"Half a', "row 2 opens a quote"),
    "cut_in_row.csv": (CSV + "4", "row 5 stops before its last cell"),
    "stray_quote.csv": ('id,text\n1,"open\n2,"closed"\n', "row 2 has text after a closing quote"),
    "unquoted_comma.csv": ("id,text\n1,a\n2,b,c\n", "row 3 has 3 cells.*quotes"),
    "no_text.csv": ("id,words\n1,a\n", "no text column.*'words'.*--text-column"),
    "two_texts.csv": ("content,body\na,b\n", "'content' and 'body'.*--text-column"),
    "same_header.csv": ("text,text\na,b\n", "2 columns called 'text'"),
    "listed_text.jsonl": ('{"text": ["a"]}\n', "column 'text' holds lists"),
    "chats.jsonl": ('{"messages": [{"content": "a"}]}\n' * 2, "'messages' holds lists or objects"),
    "number.jsonl": ('{"text": "a"}\nnull\n', "row 2 is 'null', not an object"),
    "binary.csv": (XLSX, "binary data"),
    "priority.csv": ("text,priority\na,1\nb,high\n", "row 3, column 'priority': 'high' is not a number"),
    "comma.csv": ('text,priority\na,"1,234"\n', "decimals or thousands"),
    "ordinal.csv": ("text,ordinal\na,1.5\n", "row 2, column 'ordinal'.*whole number"),
    "vector.csv": ('text,embedding\na,"[1, 2, ..., 9]"\n', "row 2, column 'embedding'.*not a whole vector"),
    "lengths.jsonl": (
        '{"text": "a", "embedding": [1, 2]}\n{"text": "b", "embedding": [1]}\n',
        "row 2, column 'embedding'.*length 1.*row 1.*length 2.*one model",
    ),
    "ambiguous.csv": ("text,created_at\na,01/02/2024\nb,03/04/2024\n", "row 2.*day or the month.*2024-01-31"),
    "both_orders.csv": ("text,created_at\na,13/02/2024\nb,02/13/2024\n", "row 3.*another order"),
    "weekday.csv": ("text,created_at\na,Thu 1/2/2024\n", "row 2.*not a date"),
    "no_year.csv": ("text,created_at\na,5 March\n", "row 2.*not a date"),
    "deep.jsonl": ('{"text": "a"}\n' * 300 + '{"x": ' + "[" * 100_000 + "]" * 100_000 + "}\n", "row 301 is nested"),
    "deep.json": ('[{"text": "a", "x": ' + "[" * 300 + "]" * 300 + "}]", "row 1 is nested"),
    "nested.zip": (zipped({"inner.zip": zipped({})}), "archive inside an archive"),
    "old.xls": (b"\xd0\xcf", "Nothing could be read.*xlsx"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_is_one_line_that_names_the_file(read, name):
    content, message = REFUSED[name]
    with pytest.raises(InputError, match=message) as error:
        read(name, content)
    assert name in str(error.value)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *[(f"empty.{form}", "") for form in ("csv", "jsonl", "json", "parquet", "xlsx", "md", "csv.gz")],
        ("header.csv", "doc_id,text"),
        ("array.json", "[]"),
        ("header.parquet", parquet(pa.table({"text": pa.array([], pa.string())}))),
    ],
)
def test_no_rows_is_not_an_error(read, name, content):
    staged, rows = read(name, content)
    assert staged.rows == 0
    assert rows[staged.text_column] == rows["_nd_text"] == rows["_nd_embedding"] == []


def test_quotes_are_text_in_plain_tsv(read):
    assert read("a.tsv", 'id\ttext\n1\t"Go," she said\n2\t"open\n')[1]["text"] == ['"Go," she said', '"open']


@pytest.mark.parametrize("between", ["2\tplain\tb\n", "2\tshort\n", ""])
@pytest.mark.parametrize("last", ['3\ta pipe of 12"\tc\n', '3\tpipe\t12"', "3\tnever closed\tc"])
def test_a_literal_quote_in_tsv_swallows_no_row(read, between, last):
    rows = read("a.tsv", f'id\ttext\tnote\n1\t"Opened\ta\n{between}{last}')[1]
    assert rows["id"] == (["1", "2", "3"] if between else ["1", "3"])
    assert rows["text"][0] == '"Opened'


def test_quoted_tsv_keeps_its_line_breaks_and_tabs(read):
    assert read("a.tsv", 'id\ttext\n1\t"def f():\n\treturn 1"\n')[1]["text"] == ["def f():\n\treturn 1"]
    assert "quotes join several lines: 2" in read("b.tsv", 'text\n"one\ntwo"\n')[0].notices[0]


def test_a_lone_column_needs_no_quotes(read):
    assert read("a.csv", "text\none, two; three\n")[1]["text"] == ["one, two; three"]


def test_short_and_textless_rows_are_reported(read):
    staged, rows = read("a.csv", "id,text,note\n1,a,x\n2,b\nTotal,,2\n")
    assert rows["note"] == ["x", "", "2"]
    assert "fewer cells" in staged.notices[1]
    assert staged.notices[2].endswith("a.csv, row 4.")


LEGACY = {
    "cp1250": ["Hasło należy zmieniać co trzy miesiące.", "Przesyłka została wysłana w środę."],
    "cp1251": ["Сервер перезапускается каждую ночь после обновления"],
    "cp1252": ["Write to José Muñoz about it.", "A naïve résumé, 3½ pages"],
    "shift_jis": ["サーバーは毎晩再起動します。"],
    "gb2312": ["密码必须每三个月更改一次。"],
    "cp949": ["서버는 매일 밤 다시 시작됩니다.", "똠방각하 주문 감사합니다"],
}


@pytest.mark.parametrize("plain_rows", [0, 10_000])
@pytest.mark.parametrize("encoding", LEGACY)
def test_other_legacy_encodings_are_detected_and_named(read, encoding, plain_rows):
    texts = ["The parcel left the depot on time."] * plain_rows + LEGACY[encoding]
    content = "doc_id,text\n" + "".join(f'{row},"{text}"\n' for row, text in enumerate(texts))
    staged, rows = read("a.csv", content.encode(encoding))
    assert rows["text"] == texts
    assert "not UTF-8" in staged.notices[0]
    assert decode(content.encode(encoding)) == content


def test_the_setting_settles_the_encoding_of_what_is_not_unicode(read):
    assert read("a.csv", "text\nmałe\n".encode("cp1250"), encoding="cp1250")[1]["text"] == ["małe"]
    assert read("a.csv", "text\nmałe\n".encode("cp1250"), encoding="cp1252")[1]["text"] == ["ma³e"]
    assert read("a.txt", "małe".encode("iso8859-13"), encoding="iso8859-13")[1]["text"] == ["małe"]
    for unicode in ("utf-8", "utf-16"):
        assert read("b.csv", "text\nmałe\n".encode(unicode), encoding="cp1250")[1]["text"] == ["małe"]
    with pytest.raises(InputError, match=r"c\.csv is not whole ascii"):
        read("c.csv", b"text\ncaf\xe9\n", encoding="ascii")
    with pytest.raises(InputError, match="must be an encoding"):
        settings.read("encoding", "klingon")


def test_a_stray_byte_does_not_spoil_utf8(read):
    assert read("a.csv", "text\nGröße\n".encode() + b"caf\xe9 noir\n")[1]["text"] == ["Größe", "café noir"]


@pytest.mark.parametrize(
    ("spellings", "expected"),
    [
        (["2024-02-01", "20240201", "45323", "1 Feb 2024", "February 1st, 2024", "2024/2/1", "2024年2月1日"], (2, 1)),
        (["1706745600", "1706745600000", "2024-02-01T02:00:00+02:00", "Thu, 01 Feb 2024 00:00:00 GMT"], (2, 1)),
        (["Thu Feb 01 2024 01:00:00 GMT+0100 (Central European Time)", "2024-02-01 00:00:00 UTC"], (2, 1)),
        (["13.02.2024", "13/2/24", "13-02-2024 12:00 AM"], (2, 13)),
    ],
)
def test_date_spellings(read, spellings, expected):
    rows = read("a.tsv", "text\tcreated_at\n" + "".join(f"a\t{text}\n" for text in spellings))[1]
    assert rows["_nd_created_at"] == [datetime(2024, *expected)] * len(spellings)


@pytest.mark.parametrize(("other", "expected"), [("25/03/2024", (2, 1)), ("03/25/2024 4:30 PM", (1, 2))])
def test_one_date_settles_the_order_of_its_column(read, other, expected):
    rows = read("a.csv", f"text,created_at\na,01/02/2024\nb,{other}\nc,n/a\n")[1]
    assert rows["_nd_created_at"][::2] == [datetime(2024, *expected), None]


def test_numbers_follow_their_column(read):
    rows = read("a.csv", "text;priority;ordinal\na;1,5;1.0\nb;1.234;2\nc;;\n")[1]
    assert rows["_nd_priority"] == [1.5, 1234, None]
    assert rows["_nd_ordinal"] == [1, 2, None]


def test_excel_cells_are_read_as_shown(read):
    book = openpyxl.Workbook()
    book.active.append(["id", "text", "created_at", "flag"])
    book.active.append([7, "=1+1", datetime(2024, 2, 1), True])
    book.active["A2"].number_format = "000"
    book.save(buffer := io.BytesIO())
    staged, rows = read("a.xlsx", buffer.getvalue())
    assert [rows[name][0] for name in staged.columns] == ["007", "=1+1", "2024-02-01", "TRUE"]


def with_cells(cells, *, is_stale=False, merged=""):
    """A workbook whose rows under the header `scope`, `text` are given as XML."""
    with zipfile.ZipFile(io.BytesIO(workbook([("scope", "text")]))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    rows = "".join(f'<row r="{number}">{row}</row>' for number, row in enumerate(cells, 2))
    ranges = "".join(f'<mergeCell ref="{each}"/>' for each in merged.split())
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = parts[sheet].replace("</sheetData>", f"{rows}</sheetData><mergeCells>{ranges}</mergeCells>")
    parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace('fullCalcOnLoad="1"', 'fullCalcOnLoad="1"' * is_stale)
    return zipped(parts)


def formula(text, result, attributes=""):
    return f"<c/><c><f {attributes}>{text}</f><v>{result}</v></c>"


@pytest.mark.parametrize(
    ("cells", "is_stale", "expected"),
    [
        ([formula("A1", 0), formula("A2", 0)], False, ["=A1", "=A2"]),
        ([formula("A1", 0), formula("A2", 7)], True, ["=A1", "7"]),
        ([formula("A1", 0), formula("A2", 7)], False, ["0", "7"]),
        ([formula("C:C", 0, 't="array" ref="B2:B3"'), "<c/><c><v>0</v></c>"], True, ["=C:C", "=INDEX(C:C, 2, 1)"]),
        ([formula("C:C", 7, 't="array" ref="B2:B3"'), "<c/><c><v>0</v></c>"], False, ["7", "0"]),
    ],
)
def test_a_formula_that_was_never_calculated_stands_for_its_result(read, cells, is_stale, expected):
    assert read("a.xlsx", with_cells(cells, is_stale=is_stale))[1]["text"] == expected


def test_an_uncalculated_formula_that_reads_the_same_in_every_row_is_refused(read):
    with pytest.raises(InputError, match="row 2 has a formula that was never calculated"):
        read("a.xlsx", with_cells([formula("Rota[[#This Row],[name]]", 0)]))


def test_a_merged_cell_covers_its_range(read):
    cells = [
        f"<c><v>{scope}</v></c><c><v>{text}</v></c>" for scope, text in [(1, 5), ("", 6), ("", ""), (2, ""), ("", 8)]
    ]
    rows = read("a.xlsx", with_cells(cells, merged="A2:A4 A5:B5"))[1]
    assert list(zip(rows["scope"], rows["text"], strict=True)) == [("1", "5"), ("1", "6"), ("2", ""), ("", "8")]


def test_formatting_that_singles_a_cell_out_is_compared_and_a_theme_is_not(read):
    book = openpyxl.Workbook()
    for row in [("text", "price"), *[("tea or milk", 275)] * 8]:
        book.active.append(row)
    for number, (words, price) in enumerate(book.active.iter_rows(min_row=2)):
        price.font = Font(bold=True, color="FF0000" if number == 1 else None)
        words.font = Font(strike=number == 2)
        words.fill = PatternFill("solid" if number % 2 else None, fgColor="DDDDDD")
    book.active["A6"] = CellRichText("tea or ", TextBlock(InlineFont(b=True), "milk"))
    book.save(buffer := io.BytesIO())
    staged, rows = read("a.xlsx", buffer.getvalue(), text_column="text")
    assert (staged.columns, set(rows["_nd_text"])) == (["text", "price"], {"tea or milk"})
    found = {at: each.removeprefix("‣ cell formatting: ") for at, each in enumerate(rows["_nd_other_columns"]) if each}
    assert found == {1: "price: red", 2: "text: struck out", 4: 'text: "milk" bold'}


def test_a_delta_table_is_read_by_its_log(tmp_path):
    deltalake = pytest.importorskip("deltalake")
    table, folder = tmp_path / "lake/table", tmp_path / "staged"
    deltalake.write_deltalake(
        table, pa.table({"id": [1, 2], "text": ["a", "b"], "scope": ["x", "y"]}), partition_by=["scope"]
    )
    assert stage([str(table)], [], folder).rows == 2
    deltalake.DeltaTable(table).delete("id = 1")
    for given in (table, table.parent):
        assert stage([str(given)], [], folder).format == "parquet"
        assert pq.read_table(folder / "rows.parquet", columns=["text", "scope"]).to_pylist() == [
            {"text": "b", "scope": "y"}
        ]
    with pytest.raises(InputError, match="deleted rows of a Delta table"):
        stage([str(table / "*/*.parquet")], [], folder)
    next((table / "scope=y").iterdir()).unlink()
    with pytest.raises(InputError, match=r"Delta table .* cannot be read"):
        stage([str(table)], [], tmp_path / "other")


def test_rows_in_a_deletion_vector_are_not_read(tmp_path):
    deltalake = pytest.importorskip("deltalake")
    table, rows = tmp_path / "table", pa.table({"text": [str(number) for number in range(30)]})
    deltalake.write_deltalake(table, rows, configuration={"delta.enableDeletionVectors": "true"})
    # The library writes no vector. This one is a Z85 bitmap of six rows.
    bitmap = "^Bg9^0rr910000000000iXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L"
    vector = {"storageType": "i", "pathOrInlineDv": bitmap, "sizeInBytes": 44, "cardinality": 6}
    log = (table / f"_delta_log/{0:020}.json").read_text().splitlines()
    [added] = [action["add"] for action in map(json.loads, log) if "add" in action]
    actions = [{"remove": {"path": added["path"], "dataChange": True}}, {"add": added | {"deletionVector": vector}}]
    (table / f"_delta_log/{1:020}.json").write_text("\n".join(map(json.dumps, actions)))
    stage([str(table)], [], tmp_path / "staged")
    live = pq.read_table(tmp_path / "staged/rows.parquet")["text"].to_pylist()
    assert set(range(30)) - set(map(int, live)) == {3, 4, 7, 11, 18, 29}


def test_a_workbooks_styles_may_have_any_name(read):
    with zipfile.ZipFile(io.BytesIO(workbook([("id", "text", "day"), (7, "a", datetime(2024, 2, 1))]))) as archive:
        parts = {name: archive.read(name).replace(b"styles.xml", b"looks.xml") for name in archive.namelist()}
    parts["xl/looks.xml"] = parts.pop("xl/styles.xml")
    rows = read("a.xlsx", zipped(parts))[1]
    assert (rows["id"], rows["day"]) == (["7"], ["2024-02-01"])


def test_parquet_keeps_its_types(read):
    table = pa.table(
        {
            "id": [7, 7],
            "text": pa.array(["a", "a"]).dictionary_encode(),
            "note": pa.array(["x", "y"], pa.string_view()),
            "created_at": pa.array([1_706_745_600_000_000_001] * 2, pa.timestamp("ns", "Europe/Paris")),
            "meta": [{"tags": ["x"]}] * 2,
            "embedding": pa.array([[1, 2]] * 2, pa.list_(pa.float64(), 2)),
        }
    )
    _, rows = read("a.parquet", parquet(table))
    assert (rows["id"], rows["_nd_doc_id"], rows["meta"]) == ([7], ["7"], [{"tags": ["x"]}])
    assert (rows["_nd_created_at"], rows["_nd_embedding"]) == ([datetime(2024, 2, 1)], [[1, 2]])


@pytest.mark.parametrize("block", [400, 12_000, 1 << 20])
def test_json_values_survive_wherever_blocks_fall(read, monkeypatch, block):
    monkeypatch.setattr(pieces, "BLOCK_BYTES", block)
    records = [{"id": row, "text": "a", "n": 1} for row in range(600)]
    records[299] |= {"meta": {"day": "2024-01-31"}, "n": 2.5}
    records[598] |= {"id": "x", "text": "half \ud83d", "meta": {"page": 3}, "long": 2**70}
    staged, rows = read("a.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    assert staged.mixed_columns == ["id", "long"]
    assert rows["_nd_doc_id"][597:] == ["597", "x", "599"]
    assert (rows["_nd_text"][598], rows["long"][598], rows["n"][299]) == ("half \ufffd", str(2**70), 2.5)
    assert rows["meta"][299] == {"day": "2024-01-31", "page": None}


def test_a_large_regular_file_keeps_its_dates_and_long_integers(read):
    records = [{"id": row, "text": "a", "day": "2024-01-31", "meta": {"day": "2024-01-31"}} for row in range(600)]
    rows = read("a.jsonl", "".join(json.dumps(record) + "\n" for record in records))[1]
    assert (rows["day"][0], rows["meta"][0]) == ("2024-01-31", {"day": "2024-01-31"})
    records[1]["id"] = 2**64 + 1
    rows = read("b.jsonl", "".join(json.dumps(record) + "\n" for record in records))[1]
    assert rows["_nd_doc_id"][1] == str(2**64 + 1)


def test_a_json_array_is_read_across_blocks(read, monkeypatch):
    monkeypatch.setattr(pieces, "BLOCK_BYTES", 7)
    assert read("a.json", json.dumps(RECORDS, indent=1))[1]["text"] == [text for _, text in ROWS]


def test_awkward_column_names_reach_duckdb(read, tmp_path):
    names = ["Text", "text", "_nd_row", 'it\'s "{{ x }}"', "", "meta"]
    staged, _ = read("a.jsonl", json.dumps(dict.fromkeys(names, "<script>") | {"meta": {"a": 1, "A": {}}}))
    assert staged.columns == ["Text_2", "text", "input_nd_row", names[3], "column_5", "meta"]
    assert duckdb.read_parquet(str(tmp_path / "staged/rows.parquet")).columns[:6] == staged.columns


def test_usual_names_are_recognised_and_reported(read):
    staged, _ = read("a.csv", "url,page_content\nhttps://a.example,one\n")
    assert (staged.id_column, staged.text_column) == ("url", "page_content")
    assert "'page_content'" in staged.notices[0] and "'url'" in staged.notices[1]
    assert read("b.csv", "url,body\nx,one\nx,two\n")[0].id_column is None


def test_options_name_the_columns(read):
    _, rows = read("a.csv", "Export\nkey,the words,text\nk,one,other\n", id_column="KEY", text_column="the words")
    assert (rows["_nd_doc_id"], rows["_nd_text"]) == (["k"], ["one"])
    with pytest.raises(InputError, match=r"no column 'key'.*--id-column"):
        read("b.csv", CSV, id_column="key")


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.json", "a.txt"])
def test_a_long_line_is_read_and_one_over_the_limit_is_refused(read, monkeypatch, name):
    text = "word " * 1_000_000 + "end"
    forms = {"a.csv": f"id,text\n1,{text}", "a.jsonl": json.dumps({"text": text}), "a.json": json.dumps([text])}
    assert read(name, forms.get(name, text))[1]["_nd_text"] == [text]
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 1_000_000)
    with pytest.raises(InputError, match="limit of 1 MB for one document"):
        read("over_" + name, forms.get(name, text))


@pytest.mark.parametrize("name", ["a.csv.gz", "a.zip"])
def test_runaway_expansion_is_refused(read, monkeypatch, name):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR", 1_000_000)
    content = b"text\n" + b"a" * 2_000_000
    with pytest.raises(InputError, match="expands to over 1 MB"):
        read(name, zipped({"a.csv": content}) if name == "a.zip" else gzip.compress(content))


def test_a_small_table_has_the_row_numbers_of_a_spreadsheet(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_bytes('Labels\r\n\r\n A_Text ;Is Duplicate\r\n"é\nb";yes\r\n;\r\nc;\r\n'.encode("cp1252"))
    expected = ["a_text", "is_duplicate"]
    assert read_header(path, expected) == expected
    assert list(read_table(path, expected)) == [
        (4, {"a_text": "é\nb", "is_duplicate": "yes"}),
        (6, {"a_text": "c", "is_duplicate": ""}),
    ]


def test_a_small_table_gives_strings_whatever_the_format(tmp_path):
    path = tmp_path / "labels.jsonl"
    path.write_text('{"Weight": 2.5, "ok": true}\n{"Weight": null}\n')
    assert list(read_table(path, ["weight"])) == [(1, {"weight": "2.5", "ok": "true"}), (2, {"weight": "", "ok": ""})]
    with pytest.raises(InputError, match=r"gone\.csv cannot be read"):
        read_header(tmp_path / "gone.csv", [])
