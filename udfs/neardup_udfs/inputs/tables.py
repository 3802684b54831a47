"""Reads a table file of any format."""

import tempfile
from collections.abc import Collection, Iterator
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs.archives import unpack
from neardup_udfs.inputs.delimited import read_delimited
from neardup_udfs.inputs.delta import read_delta
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.header import name_key
from neardup_udfs.inputs.json_rows import read_json
from neardup_udfs.inputs.parquet import read_parquet
from neardup_udfs.inputs.pieces import Piece, Reading
from neardup_udfs.inputs.values import as_strings, trimmed


def read_pieces(file: InputFile, reading: Reading) -> Iterator[Piece]:
    reading.format = file.format or "csv"
    match file.format:
        case "parquet":
            return read_parquet(file)
        case "json" | "jsonl":
            return read_json(file, reading)
        case "ris" | "bib" | "nbib":
            from neardup_udfs.inputs.citations import read_citations

            return read_citations(file, reading)
        case "mbox":
            from neardup_udfs.inputs.mailboxes import read_mailbox

            return read_mailbox(file, reading)
        case "delta":
            return read_delta(file, reading)
        case "xlsx":
            from neardup_udfs.inputs.excel import read_excel

            return map(_without_furniture, read_excel(file, reading))
    reading.delimiter = "\t" if file.format == "tsv" else ","
    return map(_without_furniture, read_delimited(file, reading))


def read_table(path: Path, expected: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row of a small table: its number as a spreadsheet shows it, and its cells by lower-case header."""
    header, pieces = _read_whole(path, expected)
    for piece in pieces:
        columns = [pc.fill_null(as_strings(column), "").to_pylist() for column in piece.table.columns]
        for number, *cells in zip(piece.numbers.tolist(), *columns, strict=True):
            named = {name: cell for name, cell in zip(piece.table.column_names, cells, strict=True) if name}
            yield number, dict.fromkeys(header, "") | named


def read_header(path: Path, expected: Collection[str]) -> list[str]:
    """The keys of the rows that `read_table` gives."""
    return _read_whole(path, expected)[0]


def _read_whole(path: Path, expected: Collection[str]) -> tuple[list[str], list[Piece]]:
    spellings = {name_key(name): name.strip().lower() for name in expected}
    pieces = []
    with tempfile.TemporaryDirectory() as scratch:
        files = unpack(InputFile(path, str(path)), Path(scratch))
        if len(files) != 1:
            raise InputError(f"{path} holds {len(files)} files where one table is expected. Unpack it and give one.")
        for piece in read_pieces(files[0], Reading(Path(scratch), frozenset(expected))):
            names = [spellings.get(name_key(name), name.strip().lower()) for name in piece.table.column_names]
            for name in spellings.values():
                if names.count(name) > 1:
                    raise InputError(f"{path} has two columns called {name!r}. Rename or remove one.")
            pieces.append(Piece(piece.table.rename_columns(names), piece.numbers))
    return list(dict.fromkeys(name for piece in pieces for name in piece.table.column_names if name)), pieces


def _without_furniture(piece: Piece) -> Piece:
    """Drops a sheet's empty rows, and the header where it comes again, as it does in files joined end to end."""
    table = piece.table
    if not len(table):
        return piece
    empty = reduce(pc.and_, [pc.or_(pc.equal(column, ""), pc.utf8_is_space(column)) for column in table.columns])
    keep = ~np.asarray(empty)
    if table.num_columns > 1:
        header = [name.strip() for name in table.column_names]
        first = trimmed(pc.utf8_ltrim(pc.utf8_slice_codeunits(table.column(0), 0, 200), "\ufeff"))
        for index in np.flatnonzero(np.asarray(pc.equal(pc.fill_null(first, ""), pa.scalar(header[0])))):
            keep[index] &= [column[index].as_py().strip() for column in table.columns[1:]] != header[1:]
    return piece if keep.all() else Piece(table.filter(keep), piece.numbers[keep])
