"""Gives each file to the reader of its format, and makes a row of the result."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import PurePath

from neardup_udfs.cluster.workers import Workers
from neardup_udfs.inputs import limits
from neardup_udfs.inputs.documents.fingerprints import FINGERPRINT
from neardup_udfs.inputs.documents.neighbours import Neighbours
from neardup_udfs.inputs.documents.original import Document, Original
from neardup_udfs.inputs.documents.titles import plain, without_section_number
from neardup_udfs.inputs.formats import InputFile, compression_of
from neardup_udfs.inputs.header import to_pieces
from neardup_udfs.inputs.notices import EMPTY, UnreadableError
from neardup_udfs.inputs.pieces import Piece

COLUMNS = ("doc_id", "path", "source", "title", "text")
_FILES_A_WORKER = 16

# Imported on demand, so that a run loads only the libraries that its formats need.
_READERS = {
    "asciidoc": "asciidoc",
    "docx": "word",
    "email": "mail",
    "epub": "epub",
    "html": "web_page",
    "markdown": "markdown",
    "odt": "open_document",
    "pdf": "pdf",
    "pptx": "slides",
    "rst": "restructured_text",
    "text": "plain_text",
}


def read_documents(
    files: Sequence[InputFile], skipped: dict[str, list[str]], ocr: str | None, workers: Workers
) -> Iterator[Piece]:
    """Adds the files that give no text to `skipped`, by the reason. `ocr` names the languages of scans to read."""
    return to_pieces(COLUMNS, enumerate(_rows(files, skipped, ocr, workers), 1))


def _stamp(file: InputFile) -> tuple[int, int] | None:
    with suppress(OSError):
        return file.path.stat().st_size, file.path.stat().st_mtime_ns
    return None


def _read_if_seen(file: InputFile, stamp: tuple[int, int] | None, ocr: str | None) -> Document | None:
    """A worker may be on a node that lacks the file, or Tesseract. What it cannot read, it leaves to the caller."""
    with suppress(Exception):
        return _read(file, ocr) if _stamp(file) == stamp else None
    return None


def _read_ahead(files: Sequence[InputFile], ocr: str | None, workers: Workers) -> Iterator[Document | None]:
    step = _FILES_A_WORKER * len(workers)
    for start in range(0, len(files), step):
        # An unpacked file finds its neighbours by its label, which only this process can follow.
        calls = [(file, None if file.compression else _stamp(file), ocr) for file in files[start : start + step]]
        yield from workers.map(_read_if_seen, calls)


def _rows(
    files: Sequence[InputFile], skipped: dict[str, list[str]], ocr: str | None, workers: Workers
) -> Iterator[list[str]]:
    for file, found in zip(files, _read_ahead(files, ocr, workers), strict=True):
        try:
            title, text = found or _read(file, ocr)
        except OSError:
            skipped["that could not be opened"].append(file.label)
        except UnreadableError as error:
            skipped[error.reason].append(file.label)
        else:
            name = PurePath(file.label).stem if compression_of(file.label) else file.label
            yield [file.relative, file.label, file.source, title or PurePath(name).stem, text]


def _read(file: InputFile, ocr: str | None) -> Document:
    if file.path.stat().st_size == 0:
        raise UnreadableError(EMPTY)
    reader = import_module(f"{__package__}.{_READERS[str(file.format)]}")
    try:
        title, text = reader.read(Original(file.path, file.label, Neighbours(file).fetch, file.encoding, ocr))
    except RecursionError:
        raise limits.too_deep(file.label) from None
    limits.check_document(len(text), file.label)
    if not FINGERPRINT.sub("", text).strip():
        raise UnreadableError(EMPTY)
    return Document(without_section_number(plain(title), text), text.rstrip())
