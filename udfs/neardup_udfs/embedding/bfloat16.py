"""Runs a model's ONNX graph in bfloat16 with OpenVINO, where that extra is installed and the processor has the type."""

import sys
import threading
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from neardup_udfs.embedding.encoders import Window, unit
from neardup_udfs.embedding.fastest import Shortcut

_CAPABILITY = "BF16"


class Bfloat16Encoder:
    """One unpadded call a window, on a core for each calling thread."""

    name = "bfloat16"
    batch_size = 1

    def __init__(self, core: Any, graph: Path) -> None:
        self._core, self._graph = core, graph
        self._compiled: Any = None
        self._starting = threading.Lock()
        self._own = threading.local()

    def encode(self, windows: Sequence[Window]) -> np.ndarray:
        if hasattr(self._own, "request"):
            return self._infer(windows)
        # Two threads that make OpenVINO's first call together wait for each other for ever.
        with self._starting:
            options = {"INFERENCE_PRECISION_HINT": "bf16", "PERFORMANCE_HINT": "THROUGHPUT"}
            self._compiled = self._compiled or self._core.compile_model(str(self._graph), "CPU", options)
            self._own.request = self._compiled.create_infer_request()
            return self._infer(windows)

    def _infer(self, windows: Sequence[Window]) -> np.ndarray:
        return unit(np.concatenate([self._own.request.infer([np.array([ids], np.int64)])[0] for ids in windows]))


def encoders(graph: Path) -> list[Shortcut]:
    if find_spec("openvino") is None:
        return []
    # OpenVINO reports its own import, unless it cannot import this.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import openvino

    core = openvino.Core()
    capabilities = core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    return [Bfloat16Encoder(core, graph)] if _CAPABILITY in capabilities else []
