"""Progress on standard error, for steps that take more than a few seconds."""

import sys
import threading
from contextlib import AbstractContextManager

from tqdm import tqdm

QUIET_SECONDS = 3.0


class Progress(AbstractContextManager["Progress"]):
    """Counts finished work from any thread. The bar opens with the first work and closes at the total."""

    def __init__(self, label: str, total: int = 0, unit: str = "texts") -> None:
        self._label, self._total, self._unit = label, total, f" {unit}"
        self._lock = threading.RLock()
        self._bar: tqdm | None = None

    def expect(self, count: int) -> None:
        """End the step, and announce that `count` more items are coming."""
        with self._lock:
            if self._bar is not None:
                self._bar.close()
            self._bar, self._total = None, count

    def advance(self, count: int = 1, *, free: bool = False) -> None:
        """Record finished items. Free ones, such as cache hits, count only towards an announced total."""
        with self._lock:
            if free and not self._total:
                return
            if self._bar is None:
                pause = 0.5 if sys.stderr.isatty() else 20
                self._bar = tqdm(
                    None, self._label, self._total, unit=self._unit, delay=QUIET_SECONDS, mininterval=pause
                )
            self._bar.update(count)
            if 0 < self._total <= self._bar.n:
                self.expect(0)

    def __exit__(self, *_: object) -> None:
        self.expect(0)
