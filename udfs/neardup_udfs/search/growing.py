"""An index that is only read, together with the vectors that have been added to it in memory."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from neardup_udfs.common.errors import InputError
from neardup_udfs.search.index import Neighbours, VectorIndex
from neardup_udfs.search.snapshot import KEY
from neardup_udfs.search.update import usable


class GrowingIndex(VectorIndex):
    """What `neardup check` searches: an update adds keys, removes none and writes nothing."""

    def __init__(self, folder: Path, **options: Any) -> None:
        super().__init__(folder, **options)
        self._added: dict[str, None] = {}
        self._matrix = np.empty((0, 0), np.float32)

    @property
    def fingerprint(self) -> str:
        """A build may update the stored part at any time, and a search then reads the newer one."""
        return "growing"

    def update(self, batches: Iterable[tuple[Sequence[str], np.ndarray]]) -> None:
        """Add the keys that are new."""
        stored = self._readable()
        for keys, vectors in batches:
            is_new = usable(vectors) & np.array([key not in self._added for key in keys], bool)
            known = stored.matrix if stored and len(stored.keys) else self._matrix
            if len(known) and vectors.shape[1] != known.shape[1]:
                raise InputError(f"The embedding has length {vectors.shape[1]}, not {known.shape[1]}. Use one model.")
            if stored and len(stored.keys):
                asked = np.array(keys, KEY)
                is_new &= stored.keys[stored.keys.searchsorted(asked).clip(max=len(stored.keys) - 1)] != asked
            for row in np.flatnonzero(is_new):
                if len(self._added) == len(self._matrix):
                    self._matrix = np.resize(self._matrix, (2 * len(self._matrix) + 64, vectors.shape[1]))
                self._matrix[len(self._added)] = vectors[row]
                self._added[keys[int(row)]] = None

    def _neighbours(self, vectors: np.ndarray, k: int, floor: float, *, exact: bool) -> list[Neighbours]:
        lists = super()._neighbours(vectors, k, floor, exact=exact)
        if self._added and lists:
            keys = list(self._added)
            for found, scores in zip(lists, vectors @ self._matrix[: len(keys)].T, strict=True):
                found += [(keys[row], float(scores[row])) for row in np.flatnonzero(scores >= floor)]
        return [sorted(found, key=lambda each: (-each[1], each[0]))[:k] for found in lists]
