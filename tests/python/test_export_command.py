"""`neardup export` writes what was kept, and overwrites nothing that is not its own."""

import gzip
import json
import os
import shutil

import pytest

import sheets
from document_files import OPENING, picture, zipped
from pipeline import CommandLine

OTHER = "Bicycles travel free on the lower deck, and dogs must be kept on a lead at all times."
RIS = "TY  - JOUR\nID  - {}\nTI  - Tides and the ferries that wait for them\nAU  - Lind, Bo\nZ9  - own\nER  - \n\n"
FILES = {
    "a/ferry.md": OPENING,
    "b/ferry.md": OPENING,
    "b/map.png": picture(1),
    "site.zip": zipped({"copy.md": OPENING, "in/dogs.md": OTHER}),
    "refs.ris": RIS.format(1) + RIS.format(2),
}


@pytest.fixture(scope="module")
def neardup(tmp_path_factory):
    command = CommandLine(tmp_path_factory.mktemp("export"))
    for name, content in FILES.items():
        (path := command.folder / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    built = command("run", command.folder / "docs/refs.ris", command.folder / "docs", "--quick")
    assert built.status == 0, built.out + built.err
    return command


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*") if path.is_file()}


def test_a_folder_has_the_files_that_were_not_dropped_in_their_layout(neardup, tmp_path):
    for _ in ("new", "again"):
        done = neardup("export", "--to", tmp_path / "clean")
        [keeper] = done.kept() & {"a/ferry.md", "b/ferry.md", "site.zip/copy.md"}
        assert files_in(tmp_path / "clean") == {keeper, "b/map.png", "site.zip/in/dogs.md", "kept_rows.jsonl"}
    assert (tmp_path / "clean/site.zip/in/dogs.md").read_text() == OTHER
    assert json.loads((tmp_path / "clean/kept_rows.jsonl").read_text())["author"] == "Lind, Bo"
    assert "1 file that the run skipped" in done.out


def test_a_file_has_the_kept_rows_in_the_format_of_its_name(neardup, tmp_path):
    for name in ("a.csv", "a.jsonl.gz", "a.ris", "a.bib"):
        assert "Wrote 3 rows" in (done := neardup("export", "--to", tmp_path / name)).out
    lines = gzip.decompress((tmp_path / "a.jsonl.gz").read_bytes()).splitlines()
    assert {row["doc_id"] for row in sheets.read(tmp_path / "a.csv")} == done.kept()
    assert {json.loads(line)["doc_id"] for line in lines} == done.kept()
    assert (tmp_path / "a.ris").read_text().startswith((RIS.format(1), RIS.format(2)))
    assert "author = {Lind, Bo}" in (tmp_path / "a.bib").read_text()


@pytest.mark.parametrize(
    "name", ["docs", "docs/refs.ris", "docs/a/new.csv", "docs/clean", ".", "workspace/state", "a.md"]
)
def test_the_input_and_the_workspace_are_never_written_to(neardup, name):
    before = files_in(neardup.folder)
    assert neardup("export", "--to", neardup.folder / name).status == 2
    assert files_in(neardup.folder) == before
    assert (neardup.folder / "docs/refs.ris").read_text() == FILES["refs.ris"]


def test_a_folder_with_anything_of_someone_elses_is_refused(neardup, tmp_path):
    assert neardup("export", "--to", tmp_path / "clean").status == 0
    (tmp_path / "clean/notes.md").write_text("Mine")
    assert "was added or changed" in neardup("export", "--to", tmp_path / "clean").err
    assert "did not make it" in neardup("export", "--to", tmp_path).err
    assert (tmp_path / "clean/notes.md").read_text() == "Mine"


@pytest.mark.parametrize(
    ("name", "message"), [("docs/b/ferry.md", "has changed"), ("workspace/cache/input/manifest.json", "did not finish")]
)
def test_nothing_is_copied_once_the_input_has_moved_on(neardup, tmp_path, name, message):
    status = (path := neardup.folder / name).stat()
    os.utime(path)
    try:
        assert message in neardup("export", "--to", tmp_path / "clean").err
    finally:
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert not list(tmp_path.iterdir())


def test_a_copy_of_a_workspace_exports_its_own_rows(tmp_path):
    line = CommandLine(tmp_path)
    line.run([{"doc_id": "first", "text": OTHER}], "--quick")
    copy = shutil.copytree(line.root, tmp_path / "copy")
    line.run([{"doc_id": "second", "text": OTHER}], "--quick")
    assert line("export", "-w", copy, "--to", tmp_path / "kept.csv").status == 0
    assert [row["doc_id"] for row in sheets.read(tmp_path / "kept.csv")] == ["first"]
