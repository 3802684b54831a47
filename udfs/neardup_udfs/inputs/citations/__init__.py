"""Reads bibliographies as tables with common names for their columns, and writes rows back as bibliographies."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from types import ModuleType
from typing import IO

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs.citations.citation import COLUMNS, FIELDS, Citation
from neardup_udfs.inputs.encoding import open_text
from neardup_udfs.inputs.entries import ORIGINAL, Entry, to_table
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.header import name_key
from neardup_udfs.inputs.pieces import Piece, Reading

_MODULES = {"ris": "ris", "bib": "bibtex", "nbib": "pubmed"}
_OPENINGS = {"ris": "TY", "bib": "@", "nbib": "PMID"}
_OTHER_NAMES = {"authors": "author", "issue": "number", "publicationyear": "year", "publicationtitle": "journal"}


def read_citations(file: InputFile, reading: Reading) -> Iterator[Piece]:
    reading.fields = FIELDS
    with open_text(file, reading.notices) as stream:
        # Files that were joined end to end keep a byte order mark each.
        text = stream.read().replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n").lstrip("\ufeff")
    module = _module(reading.format)
    entries = [_entry(citation) for citation in module.parse(text, file.label)]
    if not entries and not module.is_empty(text):
        raise InputError(f"{file.label} holds no record in {module.NAME}. Give it the extension of its real format.")
    return to_table(file, COLUMNS, entries)


def write_citations(rows: Iterable[Mapping[str, str | None]], stream: IO[bytes], form: str) -> None:
    """A record of the same format is written as it came. What another format has no tag for becomes a note."""
    for text in _module(form).write(_citation(row, form) for row in rows):
        stream.write(f"{text}\n\n".encode())


def _module(form: str) -> ModuleType:
    return import_module(f"{__name__}.{_MODULES[form]}")


def _entry(citation: Citation) -> Entry:
    cells = citation.cells()
    key = citation.key or hashlib.sha256("\n".join(cells).encode()).hexdigest()[:8]
    return Entry(citation.line, key, cells, citation.written)


def _citation(row: Mapping[str, str | None], form: str) -> Citation:
    original = row.get(ORIGINAL) or ""
    own = next((name for name, opening in _OPENINGS.items() if original.startswith(opening)), None)
    if own == form:
        return Citation(written=original)
    for citation in _module(own).parse(original, ORIGINAL) if own else ():
        citation.written = ""
        return citation
    citation = Citation(key=row.get("doc_id") or "")
    for name, value in row.items():
        column = _OTHER_NAMES.get(name_key(name), name_key(name))
        if value and column in COLUMNS and column not in citation.values:
            citation.values[column] = value
        elif value and name not in ("doc_id", ORIGINAL):
            citation.others.append((name, value))
    return citation
