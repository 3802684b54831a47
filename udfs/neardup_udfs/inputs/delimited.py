"""Reads CSV and TSV with the csv module, from the row that holds the expected header."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import limits
from neardup_udfs.inputs.encoding import open_text
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.header import SEARCHED_ROWS, find_header, matches, to_pieces
from neardup_udfs.inputs.notices import counted, listed
from neardup_udfs.inputs.pieces import Piece, Reading

_SAMPLE_CHARACTERS = 1 << 18
_NO_DELIMITER = "\x1f"

Record = tuple[list[str], list[str]]
"""A row's cells, and the lines that they were read from."""


def read_delimited(file: InputFile, reading: Reading) -> Iterator[Piece]:
    csv.field_size_limit(limits.DOCUMENT_BYTES)
    with open_text(file, reading.notices) as text:
        head = io.StringIO(text.read(_SAMPLE_CHARACTERS), newline="").readlines()
        # Excel's own hint, which it does not count as a row.
        hint = re.fullmatch(r'(?i)"?sep=([ -~\t])"?[\r\n]+', head[0]) if head else None
        skipped = 1 if hint else 0
        delimiters = hint[1] if hint else "\t,;|" if file.format == "tsv" else ",;\t|"
        headers = [header for delimiter in delimiters if (header := _header(head[skipped:], delimiter, reading))]
        if not headers:
            return
        _, names, reading.delimiter, number, lines = max(headers, key=lambda header: header[0])
        limits.check_columns(len(names), file.label)
        skipped += lines
        is_plain = reading.delimiter == "\t" and '"' not in head[skipped - 1]
        is_plain = is_plain and _has_literal_quotes(_after(text, skipped), len(names))
        records = _records(
            _after(text, skipped),
            delimiter=reading.delimiter if len(names) > 1 else _NO_DELIMITER,
            skipinitialspace=_is_padded(head[skipped - 1 :], reading.delimiter),
            quoting=csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL,
        )
        yield from to_pieces(names, _fitted(records, len(names), number, file.label, reading))


def _header(lines: list[str], delimiter: str, reading: Reading) -> tuple[Any, list[str], str, int, int] | None:
    """How well a delimiter fits, the header's names, the delimiter, and the header's row and last line."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = [(row, reader.line_num) for row in islice(reader, SEARCHED_ROWS)]
    if (index := find_header([row for row, _ in rows], reading.expected)) is None:
        return None
    names, line = rows[index]
    return (matches(names, reading.expected), len(names)), names, delimiter, index + 1, line


def _is_padded(lines: list[str], delimiter: str) -> bool:
    """The file is typed with `, ` throughout, and not only in its header."""
    header, *rows = islice(csv.reader(lines, delimiter=delimiter), 6)
    cells = header[1:] + [row[1] for row in rows if len(row) > 1 and row[1]]
    return len(header) > 1 and all(cell.startswith(" ") for cell in cells)


def _after(text: IO[str], lines: int) -> Iterator[str]:
    text.seek(0)
    return islice(text, lines, None)


def _records(lines: Iterable[str], **dialect: Any) -> Iterator[Record]:
    """An error's last argument is the lines of the row at fault."""
    taken: list[str] = []
    try:
        for row in csv.reader((taken.append(line) or line for line in lines), strict=True, **dialect):  # type: ignore[func-returns-value]
            yield row, taken
            taken = []
    except csv.Error as error:
        raise csv.Error(str(error), taken) from None


def _has_literal_quotes(lines: Iterable[str], width: int) -> bool:
    """Plain TSV has no quoting. It shows where a quote, read as one, would break a whole row or join two."""

    def are_rows(*lines: str) -> bool:
        return all(line.count("\t") == width - 1 and not line.startswith("\t") for line in lines)

    try:
        records = _records(lines, delimiter="\t")
        return any(width > 1 and len(taken) > 1 and are_rows(taken[0], taken[-1]) for _, taken in records)
    except csv.Error as error:
        taken = [line for line in error.args[1] if line.strip()]
        is_cut = len(taken) == 1 and not taken[0].endswith(("\n", "\r")) and taken[0].count('"') % 2
        return not is_cut and are_rows(taken[0], taken[-1])


def _fitted(
    records: Iterable[Record], width: int, header_row: int, label: str, reading: Reading
) -> Iterator[tuple[int, list[str]]]:
    """Numbered rows, as wide as the header."""
    number = header_row
    short: list[str] = []
    joined: list[str] = []
    try:
        for number, (row, lines) in enumerate(records, header_row + 1):
            if "".join(row[width:]).strip():
                raise InputError(
                    f"{label}, row {number} has {len(row)} cells and the header has {width}. "
                    f"Put double quotes around each cell that holds {reading.delimiter!r}."
                )
            if len(row) < width and row == ["```"]:
                continue
            if len(row) < width and "".join(row).strip():
                if not short and not lines[-1].endswith(("\n", "\r")):
                    raise InputError(
                        f"{label}, row {number} stops before its last cell, so the file may be cut short. "
                        "Copy it again, or complete the row."
                    )
                short.append(str(number))
            if width == 1 < len(lines) and reading.delimiter == "\t":
                joined.append(str(number))
            yield number, row[:width] + [""] * (width - len(row))
    except csv.Error as error:
        if "field limit" in error.args[0]:
            limits.check_document(limits.DOCUMENT_BYTES + 1, f"{label}, row {number + 1}")
        problem = 'has text after a closing quote. Quote the whole cell, and write each quote inside it as ""'
        if "end of data" in error.args[0]:
            problem = "opens a quote that never closes, so the file may be cut short. Copy it again, or close the quote"
        raise InputError(f"{label}, row {number + 1} {problem}.") from error
    for rows, what in (
        (short, "with fewer cells than the header, read with the last cells empty"),
        (joined, "in which quotes join several lines"),
    ):
        if rows:
            reading.notices.append(f"{label} has {counted(len(rows), 'row')} {what}: {listed(rows)}.")
