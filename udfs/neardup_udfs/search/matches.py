"""Scores and ranks neighbours. Every way of searching ends here, so all give a pair the same score."""

from collections.abc import Iterable

import numpy as np

MATCH = np.dtype([("query", np.int64), ("row", np.int64), ("score", np.float32)])
_PAIRS_AT_ONCE = 1024
_SCORES_AT_ONCE = 1 << 21
_QUERIES_AT_ONCE = 512
# A matrix product rounds differently with the shape of its blocks, so it only nominates pairs.
_ROUNDING = 1e-5


def scored(queries: np.ndarray, matrix: np.ndarray, query: np.ndarray, row: np.ndarray, floor: float) -> np.ndarray:
    """Those of the nominated pairs that reach the floor."""
    matches = np.empty(len(query), MATCH)
    matches["query"], matches["row"] = query, row
    for start in range(0, len(query), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        matches["score"][part] = (queries[query[part]] * matrix[row[part]]).sum(axis=1).clip(-1, 1)
    return matches[matches["score"].astype(np.float64) >= floor]


def best(parts: Iterable[np.ndarray], limit: int) -> np.ndarray:
    """Each query's best matches in order, ties going to the earlier row."""
    matches = np.concatenate([np.empty(0, MATCH), *parts])
    return first(matches[np.lexsort((matches["row"], -matches["score"], matches["query"]))], limit)


def first(matches: np.ndarray, limit: int) -> np.ndarray:
    """Each query's first matches, of those that are in order."""
    query = np.ascontiguousarray(matches["query"])
    return matches[np.arange(len(matches)) - query.searchsorted(query) < limit]


def exact(queries: np.ndarray, matrix: np.ndarray, floor: float, limit: int) -> np.ndarray:
    """The true nearest rows, by blocked matrix products."""
    parts = [np.empty(0, MATCH)]
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        parts.append(_exact_block(queries[start : start + _QUERIES_AT_ONCE], matrix, floor, limit))
        parts[-1]["query"] += start
    return np.concatenate(parts)


def _exact_block(queries: np.ndarray, matrix: np.ndarray, floor: float, limit: int) -> np.ndarray:
    bars = np.full((len(queries), 1), floor - _ROUNDING, np.float32)
    step = _SCORES_AT_ONCE // len(queries)
    found: list[np.ndarray] = []
    for start in range(0, len(matrix), step):
        scores = queries @ matrix[start : start + step].T
        nominated = np.flatnonzero(scores >= bars)
        crowded = np.flatnonzero(np.bincount(nominated // scores.shape[1]) > 2 * limit)
        if len(crowded):
            bars[crowded, 0] = np.partition(scores[crowded], -limit, axis=1)[:, -limit] - _ROUNDING
            nominated = np.flatnonzero(scores >= bars)
        query, column = np.divmod(nominated, scores.shape[1])
        found.append(scored(queries, matrix, query, column + start, floor))
        if sum(map(len, found)) > 4 * limit * len(queries):
            found = [best(found, limit)]
    return best(found, limit)
