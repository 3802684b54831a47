"""Runs plain Python on several cores: in processes of this machine, or on the cluster. No result depends on which."""

import multiprocessing
import signal
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import AbstractContextManager
from typing import Any

from neardup_udfs import tune_memory
from neardup_udfs.cluster.connection import Cluster
from neardup_udfs.common.errors import UnfinishedError

# A process takes half a second and 150 MB to start, so none starts until this much work has been done without them.
ALONE_SECONDS = 1.0
_MOST_PROCESSES = 16
# It ends the processes of a run that was killed.
_IDLE_SECONDS = 30


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_memory()


class Workers(AbstractContextManager["Workers"]):
    """With the defaults, all work stays in the calling thread."""

    def __init__(self, threads: int = 1, ray_address: str | None = None) -> None:
        self._cluster = Cluster(ray_address) if ray_address else None
        # Python lets a daemon, such as a task queue's worker, start no processes.
        self._processes = 1 if multiprocessing.current_process().daemon else min(threads, _MOST_PROCESSES)
        self._spent = 0.0
        self._pool: Executor | None = None
        self._starting = threading.Lock()

    def __len__(self) -> int:
        return max(self._cluster.cpus, 2) if self._cluster else self._processes

    def map(self, function: Callable[..., Any], calls: Sequence[tuple]) -> list[Any]:
        """A module's function for each tuple of arguments, results in order."""
        if self._cluster:
            return self._cluster.run(function, calls)
        results: list[Any] = []
        while len(results) < len(calls) and (self._spent < ALONE_SECONDS or 1 in (self._processes, len(calls))):
            started = time.monotonic()
            results.append(function(*calls[len(results)]))
            self._spent += time.monotonic() - started
        try:
            tasks = [self._started().submit(function, *arguments) for arguments in calls[len(results) :]]
            return results + [task.result() for task in tasks]
        except BrokenExecutor as error:
            raise UnfinishedError(
                "A worker process was killed, most likely for want of memory. Run with --set threads=1 to start none."
            ) from error

    def _started(self) -> Executor:
        # Unlike the standard library's pool, loky's does not run the user's script again in each process.
        from loky import ProcessPoolExecutor

        with self._starting:
            if self._pool is None:
                self._pool = ProcessPoolExecutor(self._processes, timeout=_IDLE_SECONDS, initializer=_begin)
            return self._pool

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown()
            self._pool = None
