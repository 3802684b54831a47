"""Embeds in the fastest way that works and that gives the model's own scores."""

import sys
import threading
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from neardup_udfs.embedding.encoders import Encoder, Window

MAX_SCORE_DRIFT = 0.003
_WINDOWS_COMPARED = 32


class Shortcut(Encoder, Protocol):
    """An encoder that is faster, and may be less exact or fail."""

    @property
    def name(self) -> str: ...


def give_up(name: str, cause: object) -> None:
    said = str(cause).strip().partition("\n")[0][:200]
    print(f"neardup: Going on without {name} ({said}).", file=sys.stderr)


class Fastest:
    """Uses the first shortcut that has neither failed nor drifted. The probes and the first windows test each."""

    def __init__(self, shortcuts: Sequence[Shortcut], exact: Encoder, probes: Sequence[Window]) -> None:
        self.shortcuts = list(shortcuts)
        self._exact, self._probes = exact, probes
        self._compared: list[tuple[np.ndarray, np.ndarray]] = []
        self._lock = threading.RLock()

    @property
    def batch_size(self) -> int:
        return next(iter(self.shortcuts), self._exact).batch_size

    def encode(self, windows: Sequence[Window]) -> np.ndarray:
        while shortcut := next(iter(self.shortcuts), None):
            try:
                vectors = shortcut.encode(windows)
                # A short float overflows on some texts.
                for row in np.flatnonzero(~np.isfinite(vectors).all(axis=1)).tolist():
                    vectors[row] = self._exactly([windows[row]])[0]
                if self._holds(shortcut, windows, vectors):
                    return vectors
            except RuntimeError as error:  # Running out of memory is one too.
                self._drop(shortcut, error)
        return self._exactly(windows)

    def _exactly(self, windows: Sequence[Window]) -> np.ndarray:
        return np.concatenate([self._exact.encode([window]) for window in windows])

    def _holds(self, shortcut: Shortcut, windows: Sequence[Window], vectors: np.ndarray) -> bool:
        with self._lock:
            if shortcut not in self.shortcuts:
                return False
            if not self._compared:
                self._compared += zip(shortcut.encode(self._probes), self._exactly(self._probes), strict=True)
            if sample := windows[: len(self._probes) + _WINDOWS_COMPARED - len(self._compared)]:
                self._compared += zip(vectors, self._exactly(sample), strict=False)
                found, exact = map(np.array, zip(*self._compared, strict=True))
                # A cache may hold vectors of both kinds, so their scores with each other count too.
                drift = np.abs(np.array([found @ found.T, found @ exact.T]) - exact @ exact.T).max()
                if not drift <= MAX_SCORE_DRIFT:
                    self._drop(shortcut, f"it moves a score by {drift:.2g}")
            return shortcut in self.shortcuts

    def _drop(self, shortcut: Shortcut, cause: object) -> None:
        with self._lock:
            if shortcut in self.shortcuts:
                self.shortcuts, self._compared = self.shortcuts[1:], []
                give_up(shortcut.name, cause)
