"""Folders of files that are one document each."""

import io
import zipfile

import pytest

from document_files import pdf, picture, word, zipped
from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import stage
from pipeline import staged_rows


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(files, inputs=("docs",), **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        staged = stage(inputs, [], tmp_path / "staged", **options)
        return staged, staged_rows(tmp_path / "staged").to_pydict()

    return read


PAGE = """<html><head><meta charset="windows-1250"><title>Žluťoučký &amp; co</title><style>p {}</style></head>
<body><h1>Steps</h1><p>Turn <b>it</b>
  off.<p>Wait<br>a bit.<!-- no --><pre>  x = 1
  y = 2</pre><table><tr><td>1</td><td>2</td></tr></table></body></html>"""
LETTER = (
    '<w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr><w:r><w:t>Leave</w:t></w:r></w:p>'
    "<w:p><w:r><w:t>Take </w:t></w:r><w:del><w:r><w:delText>20</w:delText></w:r></w:del>"
    "<w:ins><w:r><w:t>25</w:t></w:r></w:ins></w:p>"
    "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>In a cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
)
DOCUMENTS = {
    "front.md": ('---\ntitle: "Set-up"\n---\n# Other\n', "Set-up", '---\ntitle: "Set-up"\n---\n# Other'),
    "fence.md": ("```\n# no\n```\n## C#\n", "C#", "```\n# no\n```\n## C#"),
    "untitled.md": ("Only prose.", "untitled", "Only prose."),
    "guide.rst": (".. _a:\n\n=====\nGuide\n=====", "Guide", "# Guide"),
    "note.txt": ("Café\r\n\r\nOpen.\r\n".encode("cp1252"), "Café", "Café\n\nOpen."),
    "wide.txt": ("Café\n\nOpen.".encode("utf-16"), "Café", "Café\n\nOpen."),
    "page.html": (
        PAGE.encode("cp1250"),
        "Žluťoučký & co",
        "# Steps\n\nTurn **it** off.\n\nWait\na bit.\n\n```\n  x = 1\n  y = 2\n```\n\n| 1 | 2 |",
    ),
    "paper.pdf": (pdf("First page", "Second page"), "paper", "First page\n\fSecond page"),
    "letter.docx": (word(LETTER), "Leave", "# Leave\n\nTake ~~20~~ [inserted: 25]\n\nIn a cell"),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_title_and_text(read, name):
    content, title, text = DOCUMENTS[name]
    _, rows = read({f"docs/{name}": content})
    assert (rows["_nd_title"], rows["_nd_text"]) == ([title], [text])


def test_the_path_is_the_id_and_the_top_folder_the_source(read, tmp_path):
    names = ["top.md", "wiki/a/it's {{ x }}.md", ".hidden.md", ".git/a.md", "out/report.html", "~$lock.docx"]
    staged, rows = read({f"docs/{name}": "Text" for name in names}, ignore=[tmp_path / "docs/out"])
    assert staged.columns == ["doc_id", "path", "source", "title", "text"]
    assert (rows["_nd_doc_id"], rows["_nd_source"]) == (names[:2], ["docs", "wiki"])
    assert rows["path"] == [f"docs/{name}" for name in names[:2]]
    assert staged.notices == []


def test_ids_stay_unique_with_several_folders(read):
    _, rows = read({"wiki/a/index.md": "One", "drive/a/index.md": "Two"}, ["wiki", "drive", "wiki/a/index.md"])
    assert (rows["_nd_doc_id"], rows["_nd_source"]) == (["wiki/a/index.md", "drive/a/index.md"], ["wiki", "drive"])


def test_a_glob_of_documents(read):
    _, rows = read({"docs/a/one.md": "One", "docs/two.md": "Two", "docs/three.txt": "Three"}, ["docs/**/*.md"])
    assert rows["_nd_doc_id"] == ["a/one.md", "two.md"]


def test_a_link_to_a_folder_above_is_not_followed(read, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/loop").symlink_to(tmp_path / "docs")
    assert read({"docs/a.md": "One"})[0].rows == 1


def test_unreadable_files_are_skipped_counted_and_named(read):
    bad = {
        "scan.pdf": pdf(None),
        "scan_with_cover.pdf": pdf("Cover", None, None),
        "broken.pdf": b"%PDF-1.4 and no more",
        "broken.docx": b"PK",
        "binary.txt": bytes(range(256)),
        "logo.png": b"\x89PNG",
        "picture.html": "<img src=a.png>",
        "tsconfig.json": "{ // settings\n}",
        "package.json": '{"name": "site"}',
    }
    staged, rows = read({f"docs/{name}": content for name, content in (bad | {"good.md": "Text"}).items()})
    assert rows["_nd_doc_id"] == ["good.md"]
    assert all(f"docs/{name}" in " ".join(staged.notices) for name in bad)
    assert any(notice.startswith("Skipped 2 files scanned") for notice in staged.notices)


def test_nothing_readable_is_an_error(read):
    with pytest.raises(InputError, match=r"Nothing could be read.*scanned.*scan\.pdf"):
        read({"docs/scan.pdf": pdf(None)})


def test_a_zip_of_documents(read):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("wiki/a.md", "One")
        archive.writestr("../b.md", "Two")
    _, rows = read({"site.zip": buffer.getvalue()}, ["site.zip"])
    assert (rows["_nd_doc_id"], rows["_nd_source"]) == (["site.zip/b.md", "site.zip/wiki/a.md"], ["site", "wiki"])


def test_a_picture_in_a_zip_has_the_fingerprint_of_its_pixels(read):
    page = {"wiki/a.md": "Map ![](../map.png)", "map.png": picture(1)}
    _, rows = read({"docs/site.zip": zipped(page)} | {f"docs/{name}": content for name, content in page.items()})
    assert len(rows["text"]) == 2
    assert len(set(rows["text"])) == 1


def test_deep_pages_are_read_whole_or_refused(read):
    assert read({"docs/a.html": "<div>" * 1_500 + "Deep"})[1]["text"] == ["Deep"]
    with pytest.raises(InputError, match=r"b\.html is nested"):
        read({"docs/b.html": "<div>" * 100_000 + "Deeper"})
