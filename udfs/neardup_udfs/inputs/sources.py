"""Rows that can be read several times without being held in memory, with the role of each column."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs.archives import scratch_file
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.notices import quoted
from neardup_udfs.inputs.parquet import read_parquet
from neardup_udfs.inputs.pieces import Piece, Reading
from neardup_udfs.inputs.values import BadValueError, as_strings

Column = tuple[str, int]
"""A header as the file has it, and how many columns before it have the same one."""


@dataclass
class Source:
    """One table file, or all the documents of the input or of the references."""

    file: InputFile
    reading: Reading
    is_reference: bool
    types: dict[Column, set[pa.DataType]]
    numbers: NDArray[np.int64]
    tables: Callable[[Collection[Column]], Iterator[pa.Table]]
    """Reads at least the given columns, where a piece has them."""
    roles: dict[str, Column] = field(default_factory=dict)
    fields: dict[str, Column | None] = field(default_factory=dict)
    """The columns that make the text, by name. None for one that only other files have."""
    compared: list[Column] = field(default_factory=list)
    """The other columns in which two rows must agree."""
    names: dict[Column, str] = field(default_factory=dict)
    """What each column is called in the staged file."""
    implied: dict[Column, tuple[Column, Callable[[pa.ChunkedArray], pa.Array]]] = field(default_factory=dict)
    """Columns that the file does not list, each with the column that it is worked out from."""
    nested: set[Column] = field(default_factory=set)
    """Those of them that only repeat a field of that column."""

    def add(
        self, name: str, origin: Column, read: Callable[[pa.ChunkedArray], pa.Array], is_nested: bool = False
    ) -> None:
        """Gives the source a column of strings that is worked out from `origin`."""
        self.types[name, 0] = {pa.string()}
        self.implied[name, 0] = origin, read
        if is_nested:
            self.nested.add((name, 0))

    def lists(self, role: str) -> bool:
        """The role is played by a plain column of the file."""
        return role in self.roles and self.roles[role] not in self.implied and "." not in self.roles[role][0]

    def __len__(self) -> int:
        return len(self.numbers)

    def read(self, columns: Collection[Column]) -> Iterator[tuple[int, dict[Column, pa.ChunkedArray]]]:
        """The index of each piece's first row, and its columns. One that the piece lacks is all null."""
        start = 0
        implied = {column: self.implied[column] for column in columns if column in self.implied}
        for table in self.tables({*columns, *(origin for origin, _ in implied.values())} - set(implied)):
            if len(table):
                found = dict(zip(_columns(table.schema), table.columns, strict=True))
                absent = pa.chunked_array([pa.nulls(len(table))])
                for column, (origin, read) in implied.items():
                    found[column] = pa.chunked_array([read(found.get(origin, absent))])
                yield start, {column: found.get(column, absent) for column in columns}
                start += len(table)

    def strings(self, roles: Collection[str]) -> dict[str, pa.ChunkedArray]:
        """Whole columns, by role. One that the source lacks is all null."""
        columns = {role: self.roles[role] for role in roles if role in self.roles}
        chunks: dict[str, list[pa.Array]] = {role: [] for role in columns}
        for _, piece in self.read(set(columns.values())) if columns else ():
            for role, column in columns.items():
                chunks[role].extend(as_strings(piece[column]).chunks)
        absent = [pa.nulls(len(self), pa.string())]
        return {role: pa.chunked_array(chunks.get(role, absent), pa.string()) for role in roles}

    def is_blank(self, column: Column) -> bool:
        return not any(pc.any(pc.not_equal(as_strings(piece[column]), "")).as_py() for _, piece in self.read([column]))

    def where(self, index: int) -> str:
        if self.file.is_document:
            return f"document {self.strings(['doc_id'])['doc_id'][index]}"
        return f"{self.file.label}, row {self.numbers[index]}"

    @contextmanager
    def blame(self, role: str, values: pa.ChunkedArray, start: int = 0) -> Iterator[None]:
        """Says where a bad value among `values` stands."""
        try:
            yield
        except BadValueError as error:
            value = quoted(as_strings(values.slice(error.index, 1))[0].as_py())
            column = quoted(self.roles[role][0].strip())
            raise InputError(f"{self.where(start + error.index)}, column {column}: {value} {error.problem}.") from None


def spool(file: InputFile, reading: Reading, is_reference: bool, pieces: Iterable[Piece]) -> Source:
    """Parses once, and keeps the pieces on disk as Arrow."""
    paths: list[Path] = []
    types: dict[Column, set[pa.DataType]] = {}
    numbers = [np.arange(0)]
    for piece in pieces:
        for column, kind in zip(_columns(piece.table.schema), piece.table.schema.types, strict=True):
            types.setdefault(column, set()).add(kind)
        numbers.append(piece.numbers)
        paths.append(scratch_file(reading.scratch))
        with pa.OSFile(str(paths[-1]), "wb") as sink, pa.ipc.new_file(sink, piece.table.schema) as writer:
            writer.write_table(piece.table)

    def tables(_: Collection[Column]) -> Iterator[pa.Table]:
        for path in paths:
            # Mapped, so the columns that are not used are not read.
            with pa.memory_map(str(path)) as mapped:
                yield pa.ipc.open_file(mapped).read_all()

    return Source(file, reading, is_reference, types, np.concatenate(numbers), tables)


def in_place(file: InputFile, reading: Reading, is_reference: bool) -> Source:
    """Parquet is as quick to read again as a copy would be."""

    def tables(columns: Collection[Column]) -> Iterator[pa.Table]:
        return (piece.table for piece in read_parquet(file, sorted({name for name, _ in columns})))

    reading.format = "parquet"
    head = next(read_parquet(file), None)
    schema = head.table.schema if head else pa.schema([])
    types = {column: {kind} for column, kind in zip(_columns(schema), schema.types, strict=True)}
    return Source(file, reading, is_reference, types, np.arange(1, sum(map(len, tables([]))) + 1), tables)


def _columns(schema: pa.Schema) -> Iterator[Column]:
    seen: Counter[str] = Counter()
    for name in schema.names:
        yield name, seen[name]
        seen[name] += 1
