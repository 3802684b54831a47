"""Embeds on every visible GPU."""

import os
import platform
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from queue import SimpleQueue

import numpy as np

from neardup_udfs.embedding.encoders import TorchEncoder, Window

TOKENS_A_BATCH = 16_384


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


def batches(windows: Sequence[Window], tokens: int) -> Iterator[list[int]]:
    """The windows' places, longest first, in batches of at most so many tokens with their padding."""
    places = sorted(range(len(windows)), key=lambda place: -len(windows[place]))
    while places:
        size = max(tokens // len(windows[places[0]]), 1)
        yield places[:size]
        places = places[size:]


@dataclass
class GpuEncoder:
    """A call takes a copy of the model that is free. Batches shrink until they fit in the GPU's memory."""

    name: str
    free: SimpleQueue[TorchEncoder]
    is_half: bool
    tokens_a_batch: int
    batch_size: int = 512

    def encode(self, windows: Sequence[Window]) -> np.ndarray:
        copy = self.free.get()
        try:
            return self._encode_on(copy, windows)
        finally:
            self.free.put(copy)

    def _encode_on(self, copy: TorchEncoder, windows: Sequence[Window]) -> np.ndarray:
        from torch import OutOfMemoryError

        while True:
            order = list(batches(windows, self.tokens_a_batch))
            try:
                parts = [copy.encode([windows[place] for place in batch], half=self.is_half) for batch in order]
                return np.concatenate(parts)[np.argsort(np.concatenate(order))]
            except OutOfMemoryError:
                if len(order) == len(windows):
                    raise
                self.tokens_a_batch //= 2


def encoders(folder: Path, prefix_tokens: int) -> list[GpuEncoder]:
    """In half precision and in full, over one copy of the model on each device."""
    free: SimpleQueue[TorchEncoder] = SimpleQueue()
    for device in devices():
        free.put(TorchEncoder(folder, device, prefix_tokens))
    return [
        GpuEncoder("the GPU in half precision", free, True, TOKENS_A_BATCH),
        GpuEncoder("the GPU", free, False, TOKENS_A_BATCH),
    ]
