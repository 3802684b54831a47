"""Brings an index on disk up to date with a stream of all its current keys and vectors."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import numpy as np

from neardup_udfs.common.progress import Progress
from neardup_udfs.search import graph, routing
from neardup_udfs.search.snapshot import KEY, Snapshot, publish

MAX_DEAD_SHARE = 0.2
# Up to here, comparing every key with every other is quicker than building graphs and searching them.
MAX_EXACT_KEYS = 40_000
_ROWS_AT_ONCE = 8192

Batch = tuple[np.ndarray, np.ndarray]


def usable(vectors: np.ndarray) -> np.ndarray:
    """Which rows have a direction. Zero and NaN vectors are nobody's neighbour."""
    return np.isfinite(vectors).all(axis=1) & vectors.any(axis=1)


def update(
    folder: Path, old: Snapshot | None, batches: Iterable[tuple[Sequence[str], np.ndarray]], *, threads: int
) -> None:
    """Publish the new state, unless it equals the old one. The caller holds the folder's lock."""
    stream = _checked(batches)
    same, changed = _skip_unchanged(old, stream)
    if old and not changed and same == len(old.keys) and bool(old.graphs) == (same > MAX_EXACT_KEYS):
        return

    version = secrets.token_hex(6)
    files = {role: folder / f"{version}-{role}.bin" for role in ("keys", "matrix", "rows", "centres")}
    former_rows, dimensions = _write_entries(files, old, chain(_first_rows(old, same), changed, stream))
    rows, centres = np.empty(0, np.int64), np.empty((0, dimensions))
    if len(former_rows) > MAX_EXACT_KEYS:
        matrix = np.memmap(files["matrix"], "<f4", "r").reshape(-1, dimensions)
        if old and (surviving := _surviving(old, former_rows)) is not None:
            rows, centres, shards, added = surviving, old.centres, old.graph_files, np.flatnonzero(former_rows < 0)
        else:
            centres, shards, added = routing.fit(matrix), [], np.arange(len(matrix))
        shards = _insert(folder / version, shards, centres, matrix, added, len(rows), threads)
        files |= {f"graph-{number}": shard for number, shard in enumerate(shards)}
        rows = np.concatenate([rows, added])
    files["rows"].write_bytes(rows.astype("<i8").tobytes())
    files["centres"].write_bytes(centres.astype("<f4").tobytes())
    publish(folder, files, dimensions)


def _checked(batches: Iterable[tuple[Sequence[str], np.ndarray]]) -> Iterator[Batch]:
    last, dimensions = b"", None
    for names, given in batches:
        if not len(names):
            continue
        keys, vectors = np.array(names, KEY), np.ascontiguousarray(given, "<f4")
        dimensions = dimensions or vectors.shape[-1]
        if vectors.shape != (len(keys), dimensions):
            raise ValueError("Each key needs one vector, and all vectors the same length.")
        if keys[0] <= last or (keys[1:] <= keys[:-1]).any():
            raise ValueError("Keys must be distinct and come in ascending order.")
        last = keys[-1]
        if (keep := usable(vectors)).any():
            yield keys[keep], vectors[keep]


def _skip_unchanged(old: Snapshot | None, stream: Iterator[Batch]) -> tuple[int, list[Batch]]:
    """Read while the stream repeats the old state. Returns how many rows did, and the first batch that did not."""
    same = 0
    for keys, vectors in stream:
        span = slice(same, same + len(keys))
        if not (old and np.array_equal(old.keys[span], keys) and np.array_equal(old.matrix[span], vectors)):
            return same, [(keys, vectors)]
        same += len(keys)
    return same, []


def _first_rows(old: Snapshot | None, count: int) -> Iterator[Batch]:
    if old:
        for start in range(0, count, _ROWS_AT_ONCE):
            span = slice(start, min(start + _ROWS_AT_ONCE, count))
            yield old.keys[span], old.matrix[span]


def _write_entries(files: dict[str, Path], old: Snapshot | None, stream: Iterable[Batch]) -> tuple[np.ndarray, int]:
    """Returns each entry's row in the old state (-1 for a new key or a changed vector), and the vectors' length."""
    former_rows, dimensions = [np.empty(0, np.int64)], 0
    with files["keys"].open("wb") as key_file, files["matrix"].open("wb") as matrix_file:
        for keys, vectors in stream:
            key_file.write(keys.tobytes())
            matrix_file.write(vectors.tobytes())
            dimensions = vectors.shape[1]
            if old and old.graphs and old.matrix.shape[1] == dimensions:
                rows = old.keys.searchsorted(keys).clip(max=len(old.keys) - 1)
                same = (old.keys[rows] == keys) & (old.matrix[rows] == vectors).all(axis=1)
                former_rows.append(np.where(same, rows, -1))
            else:
                former_rows.append(np.full(len(keys), -1))
    return np.concatenate(former_rows), dimensions


def _surviving(old: Snapshot, former_rows: np.ndarray) -> np.ndarray | None:
    """The old labels' new rows. None where a rebuild is due: many labels are dead, or the shards would be overfull."""
    kept = np.flatnonzero(former_rows >= 0)
    if not old.graphs or len(kept) < (1 - MAX_DEAD_SHARE) * len(old.rows):
        return None
    if len(former_rows) > max(2 * routing.SHARD_SIZE * len(old.graphs), 1.1 * len(old.rows)):
        return None
    moved = np.full(len(old.keys), -1)
    moved[former_rows[kept]] = kept
    return np.where(old.rows >= 0, moved[old.rows], -1)


def _insert(
    stem: Path, old: list[Path], centres: np.ndarray, matrix: np.ndarray, rows: np.ndarray, first: int, threads: int
) -> list[Path]:
    """Add each row to the shard of its nearest centre, with labels from `first`. Shards are written side by side."""
    parts = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
    homes = np.concatenate([routing.nearest(centres, matrix[part], 1)[:, 0] for part in parts])

    def write(number: int) -> Path:
        own = np.flatnonzero(homes == number)
        if old and not len(own):
            return old[number]
        target = stem.with_name(f"{stem.name}-graph-{number}.bin")
        graph.extend(old[number] if old else None, target, matrix, rows[own], first + own, progress)
        return target

    with Progress("Indexing", len(rows), "vectors") as progress, ThreadPoolExecutor(threads) as pool:
        return list(pool.map(write, range(len(centres))))
