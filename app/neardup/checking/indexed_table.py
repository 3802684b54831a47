"""A table in memory whose rows are found by value, and that can take new rows and lose old ones."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def _entries(column: pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """Each key in a column of strings or of lists of numbers, and its row."""
    values = column.combine_chunks()
    if pa.types.is_nested(values.type):
        return values.flatten().to_numpy().astype(np.uint64), pc.list_parent_indices(values).to_numpy()
    return _keys(values.to_pylist()), np.arange(len(values))


def _keys(values: Iterable[Hashable]) -> np.ndarray:
    return np.array([(value if isinstance(value, int) else hash(value)) % 2**64 for value in values], np.uint64)


class _Index:
    def __init__(self, column: pa.ChunkedArray) -> None:
        keys, rows = _entries(column)
        order = keys.argsort()
        self._keys, self._rows = keys[order], rows[order]
        self._added: dict[int, list[int]] = defaultdict(list)

    def add(self, column: pa.ChunkedArray, first_row: int) -> None:
        for key, row in zip(*(part.tolist() for part in _entries(column)), strict=True):
            self._added[key].append(first_row + row)

    def rows(self, values: Iterable[Hashable]) -> set[int]:
        keys = _keys(values)
        starts, stops = self._keys.searchsorted(keys, "left"), self._keys.searchsorted(keys, "right")
        found: set[int] = set()
        for key, start, stop in zip(keys.tolist(), starts.tolist(), stops.tolist(), strict=True):
            found.update(self._rows[start:stop].tolist(), self._added.get(key, ()))
        return found


class IndexedTable:
    """A column is indexed when it is first searched. Rows come back in the order in which they were added."""

    def __init__(self, table: pa.Table) -> None:
        # With 32-bit offsets, a column of more than 2 GB could not be one array.
        self.schema = pa.schema(
            {field.name: pa.large_string() if field.type == pa.string() else field.type for field in table.schema}
        )
        self._blocks = [table.cast(self.schema).combine_chunks()]
        self._starts = [0]
        self._removed: set[int] = set()
        self._indexes: dict[str, _Index] = {}

    def has(self, column: str, values: Iterable[Hashable]) -> bool:
        """Whether a row has one of the values in a column, or in its lists."""
        return bool(self._rows(column, values))

    def find(self, column: str, values: Iterable[Hashable], wanted: Sequence[str] | None = None) -> pa.Table:
        """Those rows, with the `wanted` columns or all."""
        names, parts = list(dict.fromkeys(wanted or self.schema.names)), []
        for number, rows in groupby(sorted(self._rows(column, values)), lambda row: bisect(self._starts, row) - 1):
            parts.append(self._blocks[number].select(names).take(np.fromiter(rows, np.int64) - self._starts[number]))
        return pa.concat_tables(parts or [self._blocks[0].select(names).slice(0, 0)])

    def add(self, rows: pa.Table) -> None:
        """Append rows."""
        if len(rows):
            self._starts.append(self._starts[-1] + len(self._blocks[-1]))
            self._blocks.append(rows.cast(self.schema).combine_chunks())
            for column, index in self._indexes.items():
                index.add(self._blocks[-1][column], self._starts[-1])

    def remove(self, column: str, values: Iterable[Hashable]) -> None:
        """Drop the rows that have one of the values."""
        self._removed |= self._rows(column, values)

    def _rows(self, column: str, values: Iterable[Hashable]) -> set[int]:
        if column not in self._indexes:
            self._indexes[column] = index = _Index(self._blocks[0][column])
            for start, block in zip(self._starts[1:], self._blocks[1:], strict=True):
                index.add(block[column], start)
        return self._indexes[column].rows(values) - self._removed
