"""Runs a search over every shard of a snapshot, on this machine."""

from typing import Protocol

import numpy as np

from neardup_udfs.search import matches
from neardup_udfs.search.snapshot import Snapshot


class Shards(Protocol):
    def nominate(self, snapshot: Snapshot, queries: np.ndarray, count: int, floor: float) -> list[np.ndarray]:
        """Each graph's answer to `Graph.nominate`."""

    def exact(self, snapshot: Snapshot, queries: np.ndarray, floor: float, limit: int) -> np.ndarray:
        """The answer of `matches.exact` for the whole matrix."""


class LocalShards:
    def __init__(self, threads: int) -> None:
        self._threads = max(threads, 1)

    def nominate(self, snapshot: Snapshot, queries: np.ndarray, count: int, floor: float) -> list[np.ndarray]:
        return [graph.nominate(queries, count, floor, self._threads) for graph in snapshot.graphs]

    def exact(self, snapshot: Snapshot, queries: np.ndarray, floor: float, limit: int) -> np.ndarray:
        return matches.exact(queries, snapshot.matrix, floor, limit)
