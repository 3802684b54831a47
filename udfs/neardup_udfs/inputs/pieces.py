"""The unit in which every reader hands over rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

BLOCK_BYTES = 16 << 20


@dataclass(frozen=True)
class Piece:
    """Consecutive rows of one file. Two pieces of a JSON file may differ in their columns and types."""

    table: pa.Table
    numbers: NDArray[np.int64]
    """Each row's number, as an editor or a spreadsheet shows it."""


@dataclass
class Reading:
    """What a reader is given, and what it learns about a file's form so that an export can follow it."""

    scratch: Path
    expected: frozenset[str]
    """Column names that mark the header."""
    notices: list[str] = field(default_factory=list)
    format: str = ""
    delimiter: str = ","
    fields: tuple[str, ...] = ()
    """The fields of a format that has its own, for when the user names none."""
    writes_nulls: bool = False
    """A JSON file spells out its nulls, where others leave the key out."""
    looks: dict[int, str] = field(default_factory=dict)
    """The formatting that singles out cells of a sheet, by the row's number."""


def in_blocks(rows: Iterable[tuple[int, Any, int]]) -> Iterator[tuple[list[int], list[Any]]]:
    """Takes each row's number, cells and size, and gives numbers and cells in blocks, the last perhaps empty."""
    numbers, block, total = [], [], 0
    for number, row, size in rows:
        numbers.append(number)
        block.append(row)
        total += size
        if total > BLOCK_BYTES:
            yield numbers, block
            numbers, block, total = [], [], 0
    yield numbers, block
