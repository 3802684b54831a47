"""Makes a table of a file that is a list of entries, such as citations or mails. Each keeps its text for the export."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.header import to_pieces
from neardup_udfs.inputs.pieces import Piece

ORIGINAL = "original_record"


class Entry(NamedTuple):
    number: int
    key: str
    """What its file calls it, which another file or another entry may use too."""
    cells: list[str]
    original: str


def to_table(file: InputFile, columns: Sequence[str], entries: Iterable[Entry]) -> Iterator[Piece]:
    name = file.relative or PurePath(file.label).name

    def rows() -> Iterator[tuple[int, list[str]]]:
        counts: dict[str, int] = {}
        for entry in entries:
            key = entry.key
            while key in counts:
                counts[entry.key] += 1
                key = f"{entry.key}-{counts[entry.key]}"
            counts[key] = 1
            yield entry.number, [f"{name}#{key}", name, *entry.cells, entry.original]

    return to_pieces(["doc_id", "source", *columns, ORIGINAL], rows())
