"""A persistent index from keys to unit vectors, with approximate and exact search."""

import contextlib
import hashlib
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from filelock import FileLock

from neardup_udfs.common.errors import InputError
from neardup_udfs.search import matches, routing
from neardup_udfs.search.graph import BREADTH, EXPANSION
from neardup_udfs.search.shards import LocalShards, Shards
from neardup_udfs.search.snapshot import LOCK, DamagedIndexError, Snapshot, read_manifest, remove_unused
from neardup_udfs.search.update import update, usable

Neighbours = list[tuple[str, float]]

# Nominated beyond k, since scoring in float32 reorders the last few.
_SPARE = 8
_GROWTH = 4
_SAME_VECTOR = 0.9999
_QUERIES_AT_ONCE = 4096


class VectorIndex:
    """The vectors of one model. Searches are thread-safe, take no file lock, and see the last finished update.

    A small index has no graph and `search` compares every vector.
    """

    def __init__(self, folder: Path, *, threads: int, ray_address: str | None = None) -> None:
        self._folder = Path(folder)
        self._threads = max(threads, 1)
        self._snapshot: Snapshot | None = None
        self._opening = threading.Lock()
        self._shards: Shards = LocalShards(self._threads)
        if ray_address:
            from neardup_udfs.search.remote import RemoteShards

            self._shards = RemoteShards(ray_address)

    def __len__(self) -> int:
        snapshot = self._readable()
        return len(snapshot.keys) if snapshot else 0

    @property
    def fingerprint(self) -> str:
        """Changes with the index's content."""
        return hashlib.sha256(read_manifest(self._folder) or b"").hexdigest()[:16]

    def update(self, batches: Iterable[tuple[Sequence[str], np.ndarray]]) -> None:
        """Make the index hold exactly these keys, which come in ascending order. Zero and NaN vectors are left out."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder / LOCK):
            self._snapshot = None  # so that the files are verified again
            old = self._tidy()
            try:
                update(self._folder, old, batches, threads=self._threads)
            finally:
                self._tidy()

    def search(
        self, vectors: np.ndarray, k: int, floor: float, *, close: float = 2.0, max_k: int = 0
    ) -> list[Neighbours]:
        """Each row's k nearest keys at or above the floor, best first, ties by key.

        Where a list is full and ends at `close` or more, k grows, up to `max_k`.
        """
        result = self._neighbours(vectors, k, floor, exact=False)
        while 0 < k < max_k:
            crowded = [row for row, found in enumerate(result) if len(found) == k and found[-1][1] >= close]
            if not crowded:
                break
            k = min(k * _GROWTH, max_k)
            wider = self._neighbours(np.asarray(vectors)[crowded], k, floor, exact=False)
            for row, found in zip(crowded, wider, strict=True):
                result[row] = found
        return result

    def exact_search(self, vectors: np.ndarray, floor: float, limit: int) -> list[Neighbours]:
        """What `search` would return if it missed nothing: the yardstick for recall."""
        return self._neighbours(vectors, limit, floor, exact=True)

    def _neighbours(self, vectors: np.ndarray, k: int, floor: float, *, exact: bool) -> list[Neighbours]:
        result: list[Neighbours] = [[] for _ in range(len(vectors))]
        snapshot = self._readable()
        if not snapshot or not len(snapshot.keys) or not result or k < 1:
            return result
        queries = np.asarray(vectors, np.float32)
        if queries.shape[1] != snapshot.matrix.shape[1]:
            raise InputError(
                f"The index holds vectors of length {snapshot.matrix.shape[1]}, not {queries.shape[1]}. "
                "Give vectors of the model that it was built with."
            )
        k = min(k, len(snapshot.keys))
        asked = np.flatnonzero(usable(queries))
        for start in range(0, len(asked), _QUERIES_AT_ONCE):
            part = asked[start : start + _QUERIES_AT_ONCE]
            if exact or not snapshot.graphs:
                found = self._shards.exact(snapshot, queries[part], floor, k)
            else:
                found = self._approximate(snapshot, queries[part], floor, k)
            columns = part[found["query"]].tolist(), snapshot.keys[found["row"]].tolist(), found["score"].tolist()
            for query, key, score in zip(*columns, strict=True):
                result[query].append((key.decode(), score))
        return result

    def _approximate(self, snapshot: Snapshot, queries: np.ndarray, floor: float, k: int) -> np.ndarray:
        """Most queries are in the index. One that misses itself went astray in the graph, and gets a wider search."""
        found = self._walk(snapshot, queries, floor, k, min(k + _SPARE, BREADTH))
        astray = np.setdiff1d(np.arange(len(queries)), found["query"][found["score"] >= _SAME_VECTOR])
        wider = self._walk(snapshot, queries[astray], floor, k, max(k + _SPARE, _GROWTH * EXPANSION))
        wider["query"] = astray[wider["query"]]
        return matches.best([found[~np.isin(found["query"], astray)], wider], k)

    def _walk(self, snapshot: Snapshot, queries: np.ndarray, floor: float, k: int, count: int) -> np.ndarray:
        """The best k of `count` nominees from each graph that a query visits, and of more where those are too few."""
        parts = []
        pending = np.arange(len(queries))
        while len(pending):
            shards = self._nominees(snapshot, queries[pending], count, floor)
            rows = [np.where(labels >= 0, snapshot.rows[labels], -1) for labels in shards]
            # Removed keys stay in the graphs until a rebuild, so even k nominees may be too few.
            again = np.zeros(len(pending), bool)
            for labels, found in zip(shards, rows, strict=True):
                again |= (labels[:, -1] >= 0) & ((found >= 0).sum(axis=1) < k)
            settled = np.hstack(rows)[~again]
            query, column = np.nonzero(settled >= 0)
            parts.append(
                matches.scored(queries, snapshot.matrix, pending[~again][query], settled[query, column], floor)
            )
            pending, count = pending[again], k + _SPARE if count < k else count * _GROWTH
        return matches.best(parts, k)

    def _nominees(self, snapshot: Snapshot, queries: np.ndarray, count: int, floor: float) -> np.ndarray:
        """Labels by visit, query and nearness."""
        visits = routing.visited(snapshot.centres, queries).T
        places = {int(shard): np.nonzero(visits == shard) for shard in np.unique(visits)}
        asked = {shard: queries[query] for shard, (_, query) in places.items()}
        labels = np.empty((*visits.shape, count), np.int64)
        for place, found in zip(places.values(), self._shards.nominate(snapshot, asked, count, floor), strict=True):
            labels[place] = found
        return labels

    def _current(self) -> Snapshot | None:
        with self._opening:
            while (manifest := read_manifest(self._folder)) is not None:
                snapshot = self._snapshot
                if snapshot and snapshot.manifest == manifest:
                    return snapshot
                try:
                    self._snapshot = Snapshot(self._folder, manifest)
                except DamagedIndexError:
                    # Files also vanish when another process publishes an update just now.
                    if read_manifest(self._folder) == manifest:
                        raise
            return self._snapshot

    def _readable(self) -> Snapshot | None:
        try:
            return self._current()
        except DamagedIndexError as error:
            raise InputError(f"The index in {self._folder} is damaged. The next `neardup run` rebuilds it.") from error

    def _tidy(self) -> Snapshot | None:
        """Returns the published state, if it is intact, and deletes every other file."""
        snapshot = None
        with contextlib.suppress(DamagedIndexError):
            snapshot = self._current()
        remove_unused(self._folder, snapshot.files.values() if snapshot else ())
        return snapshot
