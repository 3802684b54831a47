"""One shard of the HNSW index: a usearch graph over int8 copies of the vectors."""

import threading
from pathlib import Path

import numpy as np
from usearch.index import BatchMatches, Index

from neardup_udfs.common.progress import Progress

CONNECTIVITY = 16
EXPANSION = 64
# A search keeps this many candidates in view, or as many as it must nominate. Near copies stand out, so few suffice.
BREADTH = 24
# Well above the error that rounding to int8 puts on a cosine.
_ROUNDING = 0.02
_INSERTS_AT_ONCE = 1024


class Graph:
    """A saved shard, searched in place. It nominates neighbours by label; the caller scores them."""

    def __init__(self, saved: np.ndarray, dimensions: int) -> None:
        self.saved = saved
        self._index = _empty(dimensions)
        self._index.view(memoryview(saved))  # type: ignore[arg-type]
        # usearch keeps scratch space for each of its own threads, which two callers would share.
        self._lock = threading.Lock()

    def nominate(self, queries: np.ndarray, count: int, floor: float, threads: int) -> np.ndarray:
        """For each query `count` labels, nearest first, padded with -1 where nothing more can reach the floor."""
        with self._lock:
            found = self._index.search(_quantised(queries), count, threads=min(threads, len(queries)))
        labels = np.full((len(queries), count), -1, np.int64)
        keys, distances = np.atleast_2d(found.keys), np.atleast_2d(found.distances)
        counts = found.counts if isinstance(found, BatchMatches) else np.array([len(found)])
        real = (np.arange(keys.shape[1]) < counts[:, None]) & (distances <= 1 - floor + _ROUNDING)
        labels[:, : keys.shape[1]][real] = keys[real]
        return labels


def extend(
    previous: Path | None, target: Path, matrix: np.ndarray, rows: np.ndarray, labels: np.ndarray, progress: Progress
) -> None:
    """Save a shard with the given rows added. One thread inserts them in order, so that builds repeat."""
    index = _empty(matrix.shape[1])
    if previous:
        index.load(str(previous))
    for start in range(0, len(rows), _INSERTS_AT_ONCE):
        part = slice(start, start + _INSERTS_AT_ONCE)
        index.add(labels[part].astype(np.uint64), _quantised(matrix[rows[part]]), threads=1)
        progress.advance(len(rows[part]))
    _save(index, target)


def _save(index: Index, target: Path) -> None:
    """usearch reports a failed write in its own way, and a failure of the last block not at all."""
    try:
        index.save(str(target))
    except RuntimeError as error:
        raise OSError(f"Cannot write the index to {target.parent} ({error}). Is the disk full?") from error
    if target.stat().st_size != index.serialized_length:
        raise OSError(f"The index in {target.parent} was written only in part. Is the disk full?")


def _empty(dimensions: int) -> Index:
    return Index(
        ndim=dimensions,
        metric="cos",
        dtype="i8",
        connectivity=CONNECTIVITY,
        expansion_add=EXPANSION,
        expansion_search=BREADTH,
        enable_key_lookups=False,
    )


def _quantised(vectors: np.ndarray) -> np.ndarray:
    """Cosine ignores length, so each vector is stretched to use the whole int8 range."""
    return np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))).astype(np.int8)
