"""Embeds on every visible GPU, in half precision where that leaves the scores as they are."""

import os
import platform
import shutil
import sys
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from queue import SimpleQueue

import numpy as np

from neardup_udfs.embedding.encoders import TorchEncoder, Window, agree

MAX_SCORE_DRIFT = 0.002
TOKENS_A_BATCH = 16_384
_WINDOWS_COMPARED = 32


@cache
def devices() -> tuple[str, ...]:
    """torch's names for the GPUs. torch is imported only when the machine shows signs of having one."""
    signs = any(Path(device).exists() for device in ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg"))
    signs = signs or (sys.platform == "win32" and shutil.which("nvidia-smi") is not None)
    signs = signs or (sys.platform == "darwin" and platform.machine() == "arm64")
    if not signs or os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return ()
    import torch

    if torch.backends.mps.is_available():
        return ("mps",)
    return tuple(f"cuda:{number}" for number in range(torch.cuda.device_count() if torch.cuda.is_available() else 0))


def batches(windows: Sequence[Window]) -> Iterator[list[int]]:
    """The windows' places, longest first, in batches of at most TOKENS_A_BATCH tokens with their padding."""
    places = sorted(range(len(windows)), key=lambda place: -len(windows[place]))
    while places:
        size = max(TOKENS_A_BATCH // len(windows[places[0]]), 1)
        yield places[:size]
        places = places[size:]


class GpuEncoder:
    """A copy of the model on each device. A call takes one that is free."""

    batch_size = 512

    def __init__(self, folder: Path, names: Sequence[str], prefix_tokens: int, probes: Sequence[Window]) -> None:
        self._probes = probes
        self._copies = [TorchEncoder(folder, name, prefix_tokens) for name in names]
        self._free: SimpleQueue[TorchEncoder] = SimpleQueue()
        for copy in self._copies:
            self._free.put(copy)
        self._choosing = threading.Lock()
        self.is_half: bool | None = None
        """Whether half precision is used. The first windows decide."""

    def gives(self, expected: np.ndarray) -> bool:
        """Whether every device gives these vectors for the probes."""
        return all(agree(copy.encode(self._probes), expected) for copy in self._copies)

    def encode(self, windows: Sequence[Window]) -> np.ndarray:
        copy = self._free.get()
        try:
            with self._choosing:
                if self.is_half is None:
                    self.is_half = _keeps_scores(copy, [*self._probes, *windows[:_WINDOWS_COMPARED]])
            vectors = _in_batches(copy, windows, half=self.is_half)
            # Half precision overflows on some texts.
            return vectors if np.isfinite(vectors).all() else _in_batches(copy, windows, half=False)
        finally:
            self._free.put(copy)


def _in_batches(copy: TorchEncoder, windows: Sequence[Window], *, half: bool) -> np.ndarray:
    order = list(batches(windows))
    vectors = np.concatenate([copy.encode([windows[place] for place in batch], half=half) for batch in order])
    return vectors[np.argsort(np.concatenate(order))]


def _keeps_scores(copy: TorchEncoder, windows: Sequence[Window]) -> bool:
    full, half = _in_batches(copy, windows, half=False), _in_batches(copy, windows, half=True)
    return bool(np.abs(half @ half.T - full @ full.T).max() <= MAX_SCORE_DRIFT)
