"""A vector index on disk, together with the vectors that have been made since it was built."""

from collections.abc import Sequence

import numpy as np

from neardup.checking.shelves import Shelf
from neardup_udfs.errors import InputError
from neardup_udfs.functions.vector import rounded
from neardup_udfs.search import VectorIndex


class Space:
    """`keys` maps the index's keys to the published run's text hashes. Without it, the keys are the hashes."""

    def __init__(self, index: VectorIndex, keys: Shelf | None = None) -> None:
        self._index, self._keys = index, keys
        self._rows: dict[str, int] = {}
        self._hashes: list[str] = []
        self._matrix = np.empty((0, 0), np.float32)

    def lacking(self, hashes: Sequence[str]) -> list[str]:
        """Those of the texts that have no vector yet."""
        indexed = set(self._keys.find("text_hash", hashes)["text_hash"].to_pylist()) if self._keys else set()
        return [key for key in hashes if key not in indexed and key not in self._rows]

    def added(self, text_hash: str) -> np.ndarray | None:
        """The vector that was added for a text."""
        return self._matrix[self._rows[text_hash]] if text_hash in self._rows else None

    def add(self, hashes: Sequence[str], vectors: np.ndarray) -> None:
        """Let later searches find these texts."""
        for text_hash, vector in zip(hashes, vectors, strict=True):
            if self._hashes and len(vector) != self._matrix.shape[1]:
                raise InputError(f"The embedding has length {len(vector)}, not {self._matrix.shape[1]}. Use one model.")
            if text_hash not in self._rows:
                if len(self._hashes) == len(self._matrix):
                    self._matrix = np.resize(self._matrix, (2 * len(self._matrix) + 64, len(vector)))
                self._rows[text_hash] = len(self._hashes)
                self._hashes.append(text_hash)
            self._matrix[self._rows[text_hash]] = vector

    def enter(
        self, hashes: Sequence[str], vectors: np.ndarray, k: int, floor: float, close: float = 2.0, max_k: int = 0
    ) -> dict[str, dict[str, float]]:
        """Add texts, and give each one's `k` nearest others, or up to `max_k` that score `close` or more."""
        if not hashes:
            return {}
        lists = self._index.search(vectors, k + 1, floor, close=close, max_k=max_k + 1)
        if self._keys:
            known = self._keys.records("vector_key", {key for found in lists for key, _ in found})
            by_key = {entry["vector_key"]: entry["text_hash"] for entry in known}
            lists = [[(by_key[key], score) for key, score in found if key in by_key] for found in lists]
        self.add(hashes, vectors)
        for found, scores in zip(lists, vectors @ self._matrix[: len(self._hashes)].T, strict=True):
            found += [(self._hashes[row], float(scores[row])) for row in np.flatnonzero(scores >= floor)]
        nearest = {}
        for own, found in zip(hashes, rounded(lists), strict=True):
            others = sorted((-score, key) for key, score in dict(found).items() if key != own)
            nearest[own] = {
                key: -cost for place, (cost, key) in enumerate(others) if place < (max_k if -cost >= close else k)
            }
        return nearest
