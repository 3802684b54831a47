"""Reads CSV and TSV. Arrow reads regular files; the csv module takes over where rows are ragged or padded."""

import codecs
import csv
import io
import mmap
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from neardup_udfs.errors import InputError
from neardup_udfs.inputs import limits
from neardup_udfs.inputs.encoding import as_utf8
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.header import SEARCHED_ROWS, find_header, matches, to_pieces
from neardup_udfs.inputs.notices import counted, listed
from neardup_udfs.inputs.pieces import Piece, Reading

_SAMPLE_BYTES = 1 << 18
_NO_DELIMITER = "\x1f"


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    names: list[str]
    header_row: int
    body_offset: int
    padded: bool
    """A space follows each delimiter."""


def read_delimited(file: InputFile, reading: Reading) -> Iterator[Piece]:
    csv.field_size_limit(limits.DOCUMENT_BYTES)
    path = as_utf8(file, reading.scratch, reading.notices)
    layout = _find_layout(path, "\t,;|" if file.format == "tsv" else ",;\t|", reading)
    if layout is None:
        return
    limits.check_columns(len(layout.names), file.label)
    done = layout.header_row
    quotes_are_sound = _quotes_are_sound(path, layout)
    if quotes_are_sound and not layout.padded:
        try:
            for piece in _read_regular(path, layout):
                yield piece
                done += len(piece.numbers)
        except pa.ArrowInvalid:
            pass
        else:
            if done > layout.header_row:
                return
    quoted = quotes_are_sound or not _is_unquoted(path, layout)
    rows = _read_irregular(path, layout, quoted, file.label, reading.notices)
    yield from to_pieces(layout.names, (row for row in rows if row[0] > done))


def _find_layout(path: Path, delimiters: str, reading: Reading) -> _Layout | None:
    with path.open("rb") as handle:
        head = handle.read(_SAMPLE_BYTES)
    start = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
    # Excel's own hint, which it does not count as a row.
    if hint := re.match(rb'"?sep=([ -~\t])"?(?:\r\n?|\n)', head[start:], re.IGNORECASE):
        delimiters, start = hint[1].decode(), start + hint.end()
    lines = io.StringIO(head[start:].decode("utf-8", "ignore"), newline="").readlines()
    best: tuple[tuple[int, int], _Layout] | None = None
    for delimiter in delimiters:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        rows = [(row, reader.line_num) for row in islice(reader, SEARCHED_ROWS)]
        index = find_header([row for row, _ in rows], reading.expected)
        if index is None:
            continue
        names, end = rows[index]
        score = (matches(names, reading.expected), len(names))
        if best is None or score > best[0]:
            offset = start + len("".join(lines[:end]).encode())
            padded = 0 < lines[end - 1].count(delimiter + " ") >= len(names) - 1 and _body_is_padded(
                lines[end:], delimiter
            )
            best = score, _Layout(delimiter if len(names) > 1 else _NO_DELIMITER, names, index + 1, offset, padded)
            reading.delimiter = delimiter
    return best[1] if best else None


def _body_is_padded(lines: list[str], delimiter: str) -> bool:
    """Tells a file typed with `, ` throughout from one whose header alone has spaces."""
    rows = islice(csv.reader(lines, delimiter=delimiter), 5)
    return all(row[1].startswith(" ") for row in rows if len(row) > 1 and row[1])


def _quotes_are_sound(path: Path, layout: _Layout) -> bool:
    """Every cell that opens with a quote closes with one. Arrow would let a stray quote swallow the rows after it."""
    inner = rb"[^\r\n" + re.escape(layout.delimiter.encode()) + rb"]"
    pattern = rb'(?:[^"]++|(?<!%s)"(?:[^"]++|"")*+"(?!%s)|(?<=%s)")*+' % (inner, inner, inner)
    with path.open("rb") as handle, mmap.mmap(handle.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return re.compile(pattern).fullmatch(data, layout.body_offset) is not None


def _is_unquoted(path: Path, layout: _Layout) -> bool:
    """Plain TSV has no quoting: a quote is text, and each line is one whole row."""
    if layout.delimiter != "\t":
        return False
    with _body(path, layout) as lines:
        return all(
            not line.strip() or (line.count("\t") == len(layout.names) - 1 and _is_whole(line)) for line in lines
        )


def _is_whole(line: str) -> bool:
    return line.endswith(("\n", "\r")) or line.count('"') % 2 == 0


def _body(path: Path, layout: _Layout) -> IO[str]:
    handle = path.open("rb")
    handle.seek(layout.body_offset)
    return io.TextIOWrapper(handle, "utf-8", newline="")


def _read_regular(path: Path, layout: _Layout) -> Iterator[Piece]:
    positions = [str(index) for index in range(len(layout.names))]
    number = layout.header_row + 1
    with pa.OSFile(bytes(path)) as handle:
        handle.seek(layout.body_offset)
        for batch in pyarrow.csv.open_csv(
            handle,
            pyarrow.csv.ReadOptions(column_names=positions, block_size=4 << 20, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=layout.delimiter, newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(positions, pa.string())),
        ):
            yield Piece(pa.Table.from_arrays(batch.columns, layout.names), np.arange(number, number + len(batch)))
            number += len(batch)


def _read_irregular(
    path: Path, layout: _Layout, quoted: bool, label: str, notices: list[str]
) -> Iterator[tuple[int, list[str]]]:
    width, number = len(layout.names), layout.header_row
    short: list[int] = []
    with _body(path, layout) as lines:
        reader = csv.reader(
            lines,
            delimiter=layout.delimiter,
            skipinitialspace=layout.padded,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            strict=True,
        )
        try:
            for number, row in enumerate(reader, layout.header_row + 1):
                if any(cell.strip() for cell in row[width:]):
                    raise InputError(
                        f"{label}, row {number} has {len(row)} cells and the header has {width}. "
                        f"Put double quotes around each cell that holds {layout.delimiter!r}."
                    )
                if len(row) == 1 < width and row[0] == "```":
                    continue
                if len(row) < width and any(cell.strip() for cell in row):
                    short.append(number)
                yield number, row[:width] + [""] * (width - len(row))
        except csv.Error as error:
            if "field limit" in str(error):
                limits.check_document(limits.DOCUMENT_BYTES + 1, f"{label}, row {number + 1}")
            if "end of data" in str(error):
                problem = (
                    "opens a quote that never closes, so the file may be cut short. Copy it again, or close the quote"
                )
            else:
                problem = 'has text after a closing quote. Quote the whole cell, and write each quote inside it as ""'
            raise InputError(f"{label}, row {number + 1} {problem}.") from error
    if short == [number] and not _ends_with_line_break(path):
        raise InputError(
            f"{label}, row {number} stops before its last cell, so the file may be cut short. "
            "Copy it again, or complete the row."
        )
    if short:
        notices.append(
            f"{label} has {counted(len(short), 'row')} with fewer cells than the header, "
            f"read with the last cells empty: {listed([str(row) for row in short])}."
        )


def _ends_with_line_break(path: Path) -> bool:
    with path.open("rb") as handle:
        handle.seek(-1, io.SEEK_END)
        return handle.read() in b"\r\n"
