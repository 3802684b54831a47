"""Progress on standard error, for steps that take more than a few seconds."""

import sys
import threading
import time
from typing import Self

QUIET_SECONDS = 3.0
IDLE_SECONDS = 2.0
TERMINAL_INTERVAL = 0.5
LOG_INTERVAL = 20.0


class Progress:
    """Counts finished work from any thread. A terminal gets one line, redrawn; a log gets a line now and then."""

    def __init__(self, label: str, total: int = 0, unit: str = "texts") -> None:
        self._label = label
        self._unit = unit
        self._lock = threading.Lock()
        self._next_report = self._last_advance = 0.0
        self._restart(total)

    def expect(self, count: int) -> None:
        """Announce that `count` more items are coming."""
        with self._lock:
            self._finish()
            self._restart(count)

    def advance(self, count: int = 1, *, free: bool = False) -> None:
        """Record finished items. Free ones, such as cache hits, count only towards an announced total."""
        with self._lock:
            now = time.monotonic()
            # Work that nobody announced is one step only for as long as it keeps coming.
            if not self._total and now - self._last_advance > IDLE_SECONDS:
                self._finish()
                self._restart(0)
            self._last_advance = now
            self._done += 0 if free and not self._total else count
            self._worked += 0 if free else count
            if not free and now >= self._next_report:
                self._next_report = now + (TERMINAL_INTERVAL if sys.stderr.isatty() else LOG_INTERVAL)
                self._report()
            if self._total and self._done >= self._total:
                self._finish()
                self._restart(0)

    def close(self) -> None:
        with self._lock:
            self._finish()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _restart(self, total: int) -> None:
        self._total = total
        self._done = self._worked = 0
        self._reported: int | None = None
        self._started = time.monotonic()
        self._next_report = self._started + QUIET_SECONDS

    def _finish(self) -> None:
        if self._reported is None:
            return
        if self._reported != self._done:
            self._report()
        if sys.stderr.isatty():
            print(file=sys.stderr, flush=True)
        self._reported = None

    def _report(self) -> None:
        rate = self._worked / max(time.monotonic() - self._started, 1e-9)
        count = f"{self._done:,} of {self._total:,}" if self._total >= self._done else f"{self._done:,}"
        line = f"{self._label}: {count} {self._unit}, {rate:,.0f} a second"
        if rate and self._total > self._done:
            line += f", about {_duration((self._total - self._done) / rate)} left"
        sys.stderr.write(f"\r{line}\x1b[K" if sys.stderr.isatty() else f"{line}\n")
        sys.stderr.flush()
        self._reported = self._done


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
