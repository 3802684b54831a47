"""Finds the header of a sheet under its title rows, and turns the rows below it into Arrow tables."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from statistics import median_high

import numpy as np
import pyarrow as pa

from neardup_udfs.inputs.pieces import Piece, in_blocks

SEARCHED_ROWS = 50


def name_key(name: str) -> str:
    """What `doc_id`, ` Doc ID ` and `docId` have in common."""
    return re.sub(r"[\s_\-\ufeff\u200b]+", "", name).casefold()


def matches(row: Sequence[str], expected: Collection[str]) -> int:
    return len({name_key(cell) for cell in row if len(cell) < 200} & {name_key(name) for name in expected})


def find_header(rows: Sequence[Sequence[str]], expected: Collection[str]) -> int | None:
    """The header's index among the first rows of a sheet, or None if all are empty."""
    filled = {index: count for index, row in enumerate(rows) if (count := sum(bool(cell.strip()) for cell in row))}
    if not filled:
        return None
    usual = median_high(filled.values())
    named = {index: count for index in filled if (count := matches(rows[index], expected))}
    for index in named:
        if filled[index] >= usual:
            return index
    if named:
        return max(named, key=named.__getitem__)
    return next(index for index in filled if filled[index] >= usual)


def to_pieces(names: Sequence[str], rows: Iterable[tuple[int, list[str]]]) -> Iterator[Piece]:
    """`rows` are numbered, and as wide as `names`. There is always a piece, so that the columns are known."""
    for numbers, block in in_blocks((number, row, sum(map(len, row)) + 50 * len(row)) for number, row in rows):
        columns = [pa.array([row[index] for row in block], pa.string()) for index in range(len(names))]
        yield Piece(pa.Table.from_arrays(columns, names=list(names)), np.array(numbers, np.int64))
