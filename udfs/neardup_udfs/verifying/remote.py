"""Runs the entailment model on the cluster's CPUs. Workers are sent the model, so they need no network."""

from collections.abc import Iterator, Sequence
from typing import Any

from neardup_udfs.cluster.connection import Cluster
from neardup_udfs.verifying.claims import Claim
from neardup_udfs.verifying.model import EntailmentModel


class RemoteModel:
    def __init__(self, name: str, address: str) -> None:
        self._cluster = Cluster(address)
        self._shared = self._cluster.share(EntailmentModel(name, threads=1, may_use_gpu=False))

    def scores(self, batches: Sequence[Sequence[Claim]]) -> Iterator[list[float]]:
        """Each batch's scores. Few batches are sent ahead, so a caller that stops wastes little."""
        step = max(2 * self._cluster.cpus, 2)
        for start in range(0, len(batches), step):
            # Inside a list the reference is not resolved, so a worker that has the model does not fetch it again.
            yield from self._cluster.run(_scores, [([self._shared], batch) for batch in batches[start : start + step]])


_open_on_worker: dict[Any, EntailmentModel] = {}


def _scores(shared: list[Any], claims: Sequence[Claim]) -> list[float]:
    import ray

    if shared[0] not in _open_on_worker:
        _open_on_worker.clear()
        _open_on_worker[shared[0]] = ray.get(shared[0])
    return _open_on_worker[shared[0]].scores(claims)
