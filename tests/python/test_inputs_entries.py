"""Bibliographies and mailboxes are read as tables with common names, and written back whole."""

import mailbox
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from document_files import mail
from document_files import read as read_document
from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import stage, write_kept
from neardup_udfs.inputs.citations.citation import FIELDS
from neardup_udfs.inputs.export import write_rows

RIS = """TY  - JOUR
ID  - 7
T1  - Tides & 5% of ferries
AU  - Müller, Anna
AU  - van Dam, Bo
PY  - 2019/05//
JO  - Quay Review
VL  - 12
IS  - 3
SP  - 123
EP  - 129
DO  - https://doi.org/10.1000/AB_c
AB  - Ferries run late
when tides are low.
N1  - first note
N1  - second note
Z9  - own tag
ER  - """
BIBTEX = r"""@string{quay = "Quay"}

@Article{7,
  Title = {{T}ides \& 5% of ferries},
  author = {Anna M{\"u}ller and van Dam, Bo},
  year = 2019, journal = quay # " Review", volume = {12}, number = "3", pages = {123--129},
  % checked
  doi = {10.1000/ab\_c},
  abstract = {Ferries run late
     when tides are low.},
  note = {first note}, note = {second note},
  z9 = {own tag}
}"""
PUBMED = """PMID- 7
VI  - 12
IP  - 3
DP  - 2019 May
TI  - Tides & 5% of ferries.
PG  - 123-9
LID - 10.1000/ab_c [doi]
AB  - Ferries run late
      when tides are low.
FAU - Müller, Anna
AU  - Müller A
FAU - van Dam, Bo
AU  - van Dam B
JT  - Quay Review
GN  - first note
GN  - second note
OWN - own tag"""
FILES = {"ris": RIS, "bib": BIBTEX, "nbib": PUBMED}
RECORD = dict.fromkeys(FIELDS, "") | {
    "title": "Tides & 5% of ferries",
    "author": "Müller, Anna; van Dam, Bo",
    "year": "2019",
    "journal": "Quay Review",
    "volume": "12",
    "number": "3",
    "pages": "123-129",
    "doi": "10.1000/ab_c",
    "abstract": "Ferries run late when tides are low.",
}


@pytest.fixture
def read(tmp_path):
    def read(files, inputs=None):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        staged = stage([str(tmp_path / name) for name in inputs or files], [], tmp_path / "staged")
        return staged, pq.read_table(tmp_path / "staged/rows.parquet", columns=staged.columns)

    return read


def test_three_databases_give_one_table(read):
    staged, rows = read({"a/refs.ris": RIS, "b/refs.ris": f"{RIS}\n{RIS}", "c.bib": BIBTEX, "pubmed.txt": PUBMED})
    assert staged.fields == list(FIELDS)
    assert rows.select(FIELDS).to_pylist() == [RECORD] * 5
    assert rows["doc_id"].to_pylist() == ["a/refs.ris#7", "b/refs.ris#7", "b/refs.ris#7-2", "c.bib#7", "pubmed.txt#7"]
    assert rows["source"].to_pylist() == ["a/refs.ris", "b/refs.ris", "b/refs.ris", "c.bib", "pubmed.txt"]


@pytest.mark.parametrize("form", FILES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_citations_as_windows_saves_them(read, form, encoding):
    content = f"\n{FILES[form]}\n\n".replace("\n", "\r\n").encode(encoding)
    assert read({f"a.{form}": content})[1].select(FIELDS).to_pylist() == [RECORD]


@pytest.mark.parametrize("form", FILES)
def test_a_record_is_written_back_as_it_came(read, tmp_path, form):
    staged, rows = read({f"a.{form}": FILES[form]})
    written = write_kept(rows.to_reader(), staged, tmp_path / "out", "kept_documents")
    assert (written.name, written.read_text("utf-8")) == (f"kept_documents.{form}", f"{FILES[form]}\n\n")


@pytest.mark.parametrize("form", FILES)
def test_another_format_keeps_the_fields_and_has_the_other_tags_as_notes(read, tmp_path, form):
    staged, rows = read({f"a.{each}": content for each, content in FILES.items()})
    write_rows(rows.to_reader(), staged, tmp_path / f"all.{form}", staged.columns)
    again = read({}, [f"all.{form}"])[1]
    assert again.select(FIELDS).to_pylist() == [RECORD] * 3
    for original in again["original_record"].to_pylist():
        assert all(words in original for words in ("first note", "second note", "own tag"))


@pytest.mark.parametrize("form", FILES)
def test_any_title_survives_being_written_as_a_citation(read, tmp_path, form):
    draw = random.Random(1)
    pieces = [*"{}\\%&$#_^~@,=é", "\nER  - ", "\n\nPMID- 1", "a", " b", "\\emph"]
    titles = ["x" + "".join(draw.choices(pieces, k=5)) + "x" for _ in range(30)]
    rows = pa.table({"title": titles})
    write_rows(rows.to_reader(), read({"a.ris": RIS})[0], tmp_path / f"b.{form}", ["title"])
    assert read({}, [f"b.{form}"])[1]["title"].to_pylist() == [" ".join(title.split()) for title in titles]


def test_works_that_differ_only_in_edition_address_or_proceedings_differ_in_a_field(read):
    entries = [
        *(f"@book{{b, title={{Tides}}, edition={{{edition}}}}}" for edition in (1, 2)),
        *(f"@misc{{m, title={{Tides}}, url={{https://example.org/{page}}}}}" for page in (1, 2)),
        *(
            f"@inproceedings{{i, title={{Tides}}, crossref={{{key}}}}} @proceedings{{{key}, title={{{key}}}}}"
            for key in "pq"
        ),
        *(f"@misc{{t, title={{Tides \\{command}}}}}" for command in ("own", "other")),
    ]
    rows = read({"a.bib": "\n".join(entries)})[1].select(FIELDS).to_pylist()
    assert len({tuple(row.values()) for row in rows}) == len(rows) == 10


@pytest.mark.parametrize(
    ("form", "record", "values"),
    [
        ("bib", "@book{a, title={Tides}, subtitle={%s}}", ("Ebb", "Flow")),
        ("bib", "@inbook{a, title={Tides}, booktitle={Seas}, chapter={%s}}", ("1", "2")),
        ("bib", "@software{a, title={Tides}, version={%s}}", ("1.0", "2.0")),
        ("bib", "@%s{a, title={Tides}, publisher={Quay}}", ("phdthesis", "techreport")),
        ("bib", "@article{a, title={Tides}, journal={Quay News}, year=2020, month=%s}", ("jan", "feb")),
        ("ris", "TY  - NEWS\nTI  - Tides\nJO  - Quay News\nPY  - 2020\nDA  - 2020/01/%s\nER  - ", ("05", "12")),
        ("nbib", "PMID- 1\nTI  - Reply.\nTA  - Quay\nVI  - 3\nLID - %s [pii]", ("e101", "e207")),
        ("nbib", "PMID- 1\nTI  - Reply.\nTA  - Quay\nDP  - 2020 Jan %s", ("5", "12")),
    ],
)
def test_namesakes_with_no_doi_and_no_pages_differ_in_a_field(read, form, record, values):
    first, second = read({f"a.{form}": "\n".join(record % value for value in values)})[1].select(FIELDS).to_pylist()
    assert first != second


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ris", f"{RIS}\n{RIS[:60]}", "line 19 starts a record that has no line 'ER"),
        ("a.ris", RIS.partition("\n")[2], "line 1 is in no record"),
        ("a.ris", BIBTEX, "no record in RIS"),
        ("a.bib", BIBTEX[:-20], "line 3 starts an entry that is cut short"),
        ("a.bib", BIBTEX.replace("129},", "129}, stray"), "line 3 starts an entry"),
        ("a.bib", RIS, "no record in BibTeX"),
        ("a.nbib", RIS, "line 1 is not in PubMed's format"),
        ("a.mbox", mail("Go"), "does not start with a line 'From"),
    ],
    ids=lambda value: value if len(value) < 9 else "",
)
def test_a_broken_file_is_refused(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read({name: content})


def test_a_bibliography_among_documents_is_skipped(read):
    staged, rows = read({"docs/a.md": "One", "docs/b.md": "Two", "docs/refs.bib": BIBTEX}, ["docs"])
    assert rows["doc_id"].to_pylist() == ["a.md", "b.md"]
    assert "refs.bib" in " ".join(staged.notices)


def test_a_mailbox_is_a_table_of_mails_and_is_written_back_byte_for_byte(read, tmp_path):
    plain = b"Message-ID: <1@example.org>\nSubject: Caf\xe9\n\nOpen\n\nFrom noon on.\n>From the quay.\n"
    rich = mail("Go", "Go <b>now</b>", b"\0")
    content = b"".join(b"From quay Mon Jan  5 09:00:00 2026\n" + each + b"\n" for each in (plain, rich))
    staged, rows = read({"a.mbox": content})
    assert rows["doc_id"][0].as_py() == "a.mbox#1@example.org"
    assert rows["title"].to_pylist() == ["Café", "Färja"]
    assert rows["text"].to_pylist() == [
        "Subject: Café\n\nOpen\n\nFrom noon on.\nFrom the quay.",
        read_document(tmp_path, "a.eml", rich)["text"],
    ]
    assert write_kept(rows.to_reader(), staged, tmp_path / "out", "kept_documents").read_bytes() == content
    write_rows(rows.to_reader(), staged, tmp_path / "made.mbox", ["title", "text"])
    assert [message["Subject"] is not None for message in mailbox.mbox(tmp_path / "made.mbox")] == [True, True]
