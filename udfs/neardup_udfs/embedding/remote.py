"""Runs a model on the cluster's CPUs. The driver tokenises and caches; workers only turn token ids into vectors."""

import tempfile
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from neardup_udfs.cluster.connection import Cluster
from neardup_udfs.embedding import source
from neardup_udfs.embedding.encoders import Encoder, OnnxEncoder, TorchEncoder, Window
from neardup_udfs.embedding.model import Model
from neardup_udfs.embedding.prepared import GRAPH, TOKEN_VECTORS

_MAX_TASKS_IN_FLIGHT = 512


class RemoteEncoder:
    batch_size = 16

    def __init__(self, model: Model, address: str, while_waiting: Callable[[], None]) -> None:
        self._model = model
        self._cluster = Cluster(address)
        self._while_waiting = while_waiting
        self._files: Any = None
        self._sharing = threading.Lock()
        # Two tasks a CPU hide the round trip. The minimum gives an autoscaler some demand to see.
        self.concurrency = min(max(2 * self._cluster.cpus, 8), _MAX_TASKS_IN_FLIGHT)

    def encode(self, windows: Sequence[Window]) -> np.ndarray:
        with self._sharing:
            if self._files is None:
                self._files = self._cluster.share(_files_of(self._model))
        # Inside a list the reference is not resolved, so a worker that has the model does not fetch it again.
        call = (self._model.fingerprint, [self._files], self._model.prefix_tokens, windows)
        return self._cluster.run(_encode, [call], self._while_waiting)[0]


def _files_of(model: Model) -> dict[str, bytes]:
    if model.runs_on_onnx:
        folder = model.prepared.folder
        files = [file for file in folder.iterdir() if file.name != TOKEN_VECTORS]
    else:
        folder = model.prepared.original
        files = [*source.defining_files(folder), *folder.glob("*.index.json"), *folder.glob("vocab.*")]
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


_open_on_worker: dict[str, Encoder] = {}


def _encode(fingerprint: str, files: list[Any], prefix_tokens: int, windows: Sequence[Window]) -> np.ndarray:
    import ray

    if fingerprint not in _open_on_worker:
        _open_on_worker.clear()
        _open_on_worker[fingerprint] = _open(ray.get(files[0]), prefix_tokens)
    return np.concatenate([_open_on_worker[fingerprint].encode([window]) for window in windows])


def _open(files: dict[str, bytes], prefix_tokens: int) -> Encoder:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        return OnnxEncoder(folder / GRAPH) if GRAPH in files else TorchEncoder(folder, "cpu", prefix_tokens)
