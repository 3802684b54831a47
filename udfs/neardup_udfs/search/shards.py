"""Searches the shards of a snapshot, on this machine."""

from typing import Protocol

import numpy as np

from neardup_udfs.search import matches
from neardup_udfs.search.snapshot import Snapshot


class Shards(Protocol):
    def nominate(self, snapshot: Snapshot, asked: dict[int, np.ndarray], count: int, floor: float) -> list[np.ndarray]:
        """The answer to `Graph.nominate` of each graph that is asked, for its own queries."""

    def exact(self, snapshot: Snapshot, queries: np.ndarray, floor: float, limit: int) -> np.ndarray:
        """The answer of `matches.exact` for the whole matrix."""


class LocalShards:
    def __init__(self, threads: int) -> None:
        self._threads = threads

    def nominate(self, snapshot: Snapshot, asked: dict[int, np.ndarray], count: int, floor: float) -> list[np.ndarray]:
        return [snapshot.graphs[at].nominate(queries, count, floor, self._threads) for at, queries in asked.items()]

    def exact(self, snapshot: Snapshot, queries: np.ndarray, floor: float, limit: int) -> np.ndarray:
        return matches.exact(queries, snapshot.matrix, floor, limit)
