"""Joins a Ray cluster and runs tasks on it."""

import contextlib
import logging
import os
import socket
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from neardup_udfs.common.errors import InputError

PORT_TIMEOUT = 3.0
JOIN_TIMEOUT = 45.0
# How often a task is run again after its worker died.
RETRIES = 5
_POLL_SECONDS = 0.2

_joining = threading.Lock()


class Cluster:
    """A connection to the cluster at `HOST:PORT` or `ray://HOST:PORT`. A process has one, shared by all its users."""

    def __init__(self, address: str) -> None:
        self._address = address
        _check_port(address)
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            import ray
        except ImportError as error:
            raise InputError("ray_address is set but Ray is missing. Run: pip install 'neardup[ray]'") from error
        self._ray = ray
        with _joining:
            if not ray.is_initialized():
                self._join()

    @property
    def cpus(self) -> int:
        return int(self._ray.cluster_resources().get("CPU", 0))

    def share(self, value: object) -> Any:
        """Put a value in the cluster's object store, from where each node fetches it once."""
        return self._ray.put(value)

    def run(
        self, function: Callable[..., Any], calls: Sequence[tuple], while_waiting: Callable[[], None] = lambda: None
    ) -> list[Any]:
        """One task for each tuple of arguments, results in order. `while_waiting` may raise to give up."""
        tasks = pending = [_remote(function).remote(*arguments) for arguments in calls]
        try:
            while pending:
                while_waiting()
                _, pending = self._ray.wait(pending, num_returns=len(pending), timeout=_POLL_SECONDS)
            return self._ray.get(tasks)
        except self._ray.exceptions.RayError as error:
            raise InputError(
                f"The Ray cluster at {self._address} failed a task ({_last_line(error)}). "
                "Check that its nodes are up and have this version of neardup."
            ) from error
        finally:
            for task in pending:
                with contextlib.suppress(self._ray.exceptions.RayError):
                    self._ray.cancel(task)

    def _join(self) -> None:
        """Ray retries for many minutes when something else listens on the port, so it gets a thread and a limit."""
        joined: Future[None] = Future()

        def join() -> None:
            try:
                self._ray.init(self._address, logging_level=logging.ERROR, log_to_driver=False)
                joined.set_result(None)
            except Exception as error:
                joined.set_exception(error)

        threading.Thread(target=join, daemon=True).start()
        try:
            joined.result(JOIN_TIMEOUT)
        except Exception as error:
            raise InputError(
                f"Cannot join the Ray cluster at {self._address} ({_last_line(error)}). "
                "Run on one of its nodes, or give its client address, ray://HOST:10001."
            ) from error


def _check_port(address: str) -> None:
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise InputError(f"ray_address '{address}' is not an address. Give HOST:PORT or ray://HOST:PORT.")
    try:
        socket.create_connection((host, port), PORT_TIMEOUT).close()
    except OSError as error:
        raise InputError(
            f"No Ray cluster answers at {address} ({error.strerror or error}). "
            "Start it, or unset ray_address to run on this machine."
        ) from error


@cache
def _remote(function: Callable[..., Any]) -> Any:
    import ray

    return ray.remote(num_cpus=1, max_retries=RETRIES)(function)


def _last_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[-1][:200]
