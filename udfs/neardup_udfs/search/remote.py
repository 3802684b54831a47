"""Searches an index on the cluster: one task for each shard and block of queries.

The shards are the ones that a local search reads, so the results are the same.
"""

import threading
from typing import Any

import numpy as np

from neardup_udfs.cluster.connection import Cluster
from neardup_udfs.search import matches
from neardup_udfs.search.graph import Graph
from neardup_udfs.search.snapshot import Snapshot

ROWS_A_SHARD = 50_000
_QUERIES_A_TASK = 256
_GRAPHS_A_WORKER = 64


class RemoteShards:
    def __init__(self, address: str) -> None:
        self._cluster = Cluster(address)
        self._shared: dict[str, tuple[Snapshot, list[Any]]] = {}
        self._sharing = threading.Lock()

    def nominate(self, snapshot: Snapshot, asked: dict[int, np.ndarray], count: int, floor: float) -> list[np.ndarray]:
        graphs = self._share("graphs", snapshot, [graph.saved for graph in snapshot.graphs])
        calls = [
            (snapshot.graph_files[at].name, graphs[at], queries[first : first + _QUERIES_A_TASK], count, floor)
            for at, queries in asked.items()
            for first in range(0, len(queries), _QUERIES_A_TASK)
        ]
        ends = np.cumsum([len(queries) for queries in asked.values()])
        return np.split(np.concatenate(self._cluster.run(_nominate, calls)), ends[:-1])

    def exact(self, snapshot: Snapshot, queries: np.ndarray, floor: float, limit: int) -> np.ndarray:
        first_rows = range(0, len(snapshot.matrix), ROWS_A_SHARD)
        shards = self._share("matrix", snapshot, np.split(snapshot.matrix, first_rows[1:]))
        calls = [
            (shard, first_row, queries[first : first + _QUERIES_A_TASK], first, floor, limit)
            for shard, first_row in zip(shards, first_rows, strict=True)
            for first in range(0, len(queries), _QUERIES_A_TASK)
        ]
        return matches.best(self._cluster.run(_exact, calls), limit)

    def _share(self, role: str, snapshot: Snapshot, arrays: list[np.ndarray]) -> list[Any]:
        with self._sharing:
            if role not in self._shared or self._shared[role][0] is not snapshot:
                self._shared[role] = snapshot, [self._cluster.share(array) for array in arrays]
            return self._shared[role][1]


_open_on_worker: dict[str, Graph] = {}


def _nominate(name: str, saved: np.ndarray, queries: np.ndarray, count: int, floor: float) -> np.ndarray:
    if name not in _open_on_worker:
        if len(_open_on_worker) == _GRAPHS_A_WORKER:
            del _open_on_worker[next(iter(_open_on_worker))]
        _open_on_worker[name] = Graph(saved, queries.shape[1])
    return _open_on_worker[name].nominate(queries, count, floor, threads=1)


def _exact(
    shard: np.ndarray, first_row: int, queries: np.ndarray, first_query: int, floor: float, limit: int
) -> np.ndarray:
    found = matches.exact(queries, shard, floor, limit)
    found["row"] += first_row
    found["query"] += first_query
    return found
