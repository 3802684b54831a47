"""Divides a UDF's rows of text among the workers of the running build."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from neardup_udfs.cluster.workers import Workers

# Less text than this takes longer to send than to work on.
_CHARACTERS_A_TASK = 50_000
_TASKS_A_WORKER = 2
_workers = Workers()


def use(workers: Workers) -> None:
    """Let the earlier workers go."""
    global _workers
    with _workers:
        _workers = workers


def _answer(function: Callable[..., Any], arrow_type: pa.DataType, *columns: list[str]) -> pa.Array:
    return pa.array(function(*columns), arrow_type)


class ByRows:
    """What a UDF returns to have `function` called on lists of its texts. It must answer each row by that row alone."""

    def __init__(self, function: Callable[..., Any], *columns: pa.ChunkedArray) -> None:
        self._function, self._columns = function, [column.to_pylist() for column in columns]

    def result(self, arrow_type: pa.DataType) -> pa.Array:
        ends = np.cumsum([1 + len(text or "") for text in self._columns[0]])
        count = min(ends[-1] // _CHARACTERS_A_TASK, _TASKS_A_WORKER * len(_workers)) if len(_workers) > 1 else 1
        if count <= 1:
            return _answer(self._function, arrow_type, *self._columns)
        edges = np.unique([0, *ends.searchsorted(np.arange(1, count) * ends[-1] // count) + 1, len(ends)])
        calls = [
            (self._function, arrow_type, *(column[start:end] for column in self._columns))
            for start, end in pairwise(edges)
        ]
        return pa.concat_arrays(_workers.map(_answer, calls))
