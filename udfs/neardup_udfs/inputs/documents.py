"""Reads files that are one document each, as rows."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from neardup_udfs.inputs import limits
from neardup_udfs.inputs.encoding import decode, is_binary
from neardup_udfs.inputs.formats import InputFile, compression_of
from neardup_udfs.inputs.header import to_pieces
from neardup_udfs.inputs.notices import EMPTY, UnreadableError
from neardup_udfs.inputs.pieces import Piece
from neardup_udfs.inputs.titles import find_title

COLUMNS = ("doc_id", "path", "source", "title", "text")


def read_documents(files: Sequence[InputFile], skipped: dict[str, list[str]]) -> Iterator[Piece]:
    """Adds the files that give no text to `skipped`, by the reason."""
    return to_pieces(COLUMNS, enumerate(_rows(files, skipped), 1))


def _rows(files: Sequence[InputFile], skipped: dict[str, list[str]]) -> Iterator[list[str]]:
    for file in files:
        try:
            title, text = _read(file)
        except OSError:
            skipped["that could not be opened"].append(file.label)
        except UnreadableError as error:
            skipped[error.reason].append(file.label)
        else:
            name = PurePath(file.label).stem if compression_of(file.label) else file.label
            yield [file.relative, file.label, file.source, " ".join(title.split()) or PurePath(name).stem, text]


def _read(file: InputFile) -> tuple[str, str]:
    size = file.path.stat().st_size
    if size == 0:
        raise UnreadableError(EMPTY)
    if file.format == "pdf":
        from neardup_udfs.inputs.pdf import read_pdf

        title, text = read_pdf(file)
    elif file.format == "docx":
        from neardup_udfs.inputs.word import read_word

        title, text = read_word(file)
    else:
        limits.check_document(size, file.label)
        data = file.path.read_bytes()
        if is_binary(data):
            raise UnreadableError("with binary content")
        if file.format == "html":
            from neardup_udfs.inputs.web_page import read_html

            title, text = read_html(data, file.label)
        else:
            text = decode(data, file.encoding).replace("\r\n", "\n").replace("\r", "\n")
            title = find_title(text, file.format or "text")
    # Two pages that hold only pictures would otherwise be exact copies of each other.
    if not text or text.isspace():
        raise UnreadableError(EMPTY)
    return title, text.rstrip()
