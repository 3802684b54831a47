"""The rows of all sources as one sequence, read by role."""

import hashlib
import json
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from neardup_udfs.common import fields
from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import limits
from neardup_udfs.inputs.columns import STRING_ROLES
from neardup_udfs.inputs.dates import as_timestamps
from neardup_udfs.inputs.json_values import MIXED, python_values
from neardup_udfs.inputs.notices import quoted
from neardup_udfs.inputs.records import content_cells, record_texts
from neardup_udfs.inputs.sources import Column, Source
from neardup_udfs.inputs.values import VECTOR, BadValueError, as_floats, as_integers, as_strings, as_vectors, trimmed


def _as_priorities(strings: pa.ChunkedArray) -> pa.ChunkedArray:
    """Numbers, or dates as seconds."""
    try:
        return as_floats(strings)
    except BadValueError:
        with suppress(BadValueError):
            return pc.divide(as_timestamps(strings).cast(pa.int64()).cast(pa.float64(), safe=False), 1e6)
        raise


READERS = dict.fromkeys(("doc_id", *STRING_ROLES), trimmed) | {
    "created_at": as_timestamps,
    "priority": _as_priorities,
    "ordinal": as_integers,
}
_sorted_json = json.JSONEncoder(sort_keys=True, default=str).encode

Cells = dict[Column, pa.ChunkedArray]


class Rows:
    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self.starts = [0, *accumulate(map(len, sources))]

    def where(self, row: int) -> str:
        index = bisect_right(self.starts, row) - 1
        return self.sources[index].where(row - self.starts[index])

    def keys(self) -> pa.Table:
        """Every role but the text and the vector: small enough to hold in memory."""
        tables = []
        for source, start in zip(self.sources, self.starts, strict=False):
            columns = {
                "row": np.arange(start, start + len(source)),
                "is_reference": np.full(len(source), source.is_reference),
            }
            for role, strings in source.strings(READERS).items():
                with source.blame(role, strings):
                    columns[role] = READERS[role](strings)
            tables.append(pa.table(columns))
        return pa.concat_tables(tables)

    def lists(self, role: str) -> NDArray[np.bool_]:
        """For each row, whether a plain column of its file plays the role."""
        return np.repeat([source.lists(role) for source in self.sources], np.diff(self.starts))

    def pieces(self) -> Iterator[tuple[Source, int, int, Cells]]:
        """Each piece with its source, and its first row's index in that source and among all rows."""
        for source, first in zip(self.sources, self.starts, strict=False):
            for start, cells in source.read(source.types):
                yield source, start, first + start, cells

    def text_digests(self, rows: NDArray[np.int64]) -> list[bytes]:
        """For rows given in ascending order."""
        return [
            hashlib.sha256(text).digest()
            for source, cells in self._take(rows, text_only=True)
            for text in _texts(source, cells).cast(pa.binary()).to_pylist()
        ]

    def fingerprints(self, rows: NDArray[np.int64]) -> list[bytes]:
        """A digest of all but the text, to break ties in a way that does not depend on the order of rows."""
        digests = []
        for source, cells in self._take(rows, text_only=False):
            count = _length(cells)
            listed = [column for column in cells if column not in (*source.implied, *source.fields.values())]
            values = {source.names.get(column, column[0]): _comparable(cells[column]) for column in listed}
            for index in range(count):
                row = {name: column[index] for name, column in values.items() if column[index] not in (None, "")}
                digests.append(hashlib.sha256(_sorted_json(row).encode()).digest())
        return digests

    def _take(self, rows: NDArray[np.int64], text_only: bool) -> Iterator[tuple[Source, Cells]]:
        for source, first in zip(self.sources, self.starts, strict=False):
            wanted = _within(rows, first, len(source))
            if not len(wanted):
                continue
            columns: Collection[Column] = list(filter(None, source.fields.values())) if text_only else source.types
            for start, cells in source.read(columns):
                if len(indices := _within(wanted, start, _length(cells))):
                    yield source, {column: values.take(indices) for column, values in cells.items()}


def texts_of(source: Source, start: int, cells: Cells) -> pa.ChunkedArray:
    texts = _texts(source, cells)
    column = cells[source.roles["text"]] if "text" in source.roles else texts
    if (
        column.null_count < len(column)
        and _holds_only_containers(column)
        and not pc.any(pc.starts_with(texts, fields.MARK)).as_py()
    ):
        raise InputError(
            f"{source.file.label}, column {quoted(source.roles['text'][0])} holds lists or objects, not text. "
            "Join them into one string, or name another column with --text-column."
        )
    sizes = np.asarray(pc.binary_length(texts))
    if sizes.max() > limits.DOCUMENT_BYTES:
        limits.check_document(sizes.max(), source.where(start + int(sizes.argmax())))
    return texts


def compared_cells(source: Source, start: int, cells: Cells) -> dict[str, pa.ChunkedArray]:
    """The other columns of a piece that have some content, by their names in the staged file, and its formatting."""
    found = {source.names[column]: content_cells(cells[column]) for column in source.compared if column in source.names}
    if looks := source.reading.looks:
        numbers = source.numbers[start : start + _length(cells)].tolist()
        found["cell formatting"] = pa.chunked_array([pa.array(map(looks.get, numbers), pa.string())])
    return {name: values for name, values in found.items() if values.null_count < len(values)}


def vectors_of(source: Source, start: int, cells: Cells) -> pa.Array:
    if "embedding" not in source.roles:
        return pa.nulls(_length(cells), VECTOR)
    column = cells[source.roles["embedding"]]
    with source.blame("embedding", column, start):
        return as_vectors(column)


def _length(cells: Cells) -> int:
    return len(next(iter(cells.values())))


def _texts(source: Source, cells: Cells) -> pa.ChunkedArray:
    absent = pa.chunked_array([pa.nulls(_length(cells), pa.string())])
    return record_texts({name: cells[column] if column else absent for name, column in source.fields.items()})


def _holds_only_containers(column: pa.ChunkedArray) -> bool:
    if column.type == MIXED:
        return pc.all(pc.match_substring_regex(column.cast(pa.string()), r"^[\[{]")).as_py()
    return pa.types.is_nested(column.type)


def _within(rows: NDArray[np.int64], start: int, count: int) -> NDArray[np.int64]:
    return rows[np.searchsorted(rows, start) : np.searchsorted(rows, start + count)] - start


def _comparable(column: pa.ChunkedArray) -> list[object]:
    """The same for a number in JSON and that number typed in CSV."""
    if not pa.types.is_nested(column.type):
        return as_strings(column).to_pylist()
    if pa.types.is_floating(getattr(column.type, "value_type", pa.null())):
        vectors = as_vectors(column).to_numpy(zero_copy_only=False)
        return [None if vector is None else hashlib.sha256(vector.tobytes()).hexdigest() for vector in vectors]
    return python_values(column)
