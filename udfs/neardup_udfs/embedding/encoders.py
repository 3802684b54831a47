"""The runtimes that turn windows of token ids into unit vectors."""

import os
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from tokenizers import Tokenizer

Window = Sequence[int]

# Any other way of running a model must give its vectors for these texts, to this cosine.
MIN_COSINE = 0.9999
SENTENCE = "Restart the gateway after 30 seconds, unless its light is red (see section 4.2, “Überblick”). "
PROBES = ("", "cat", SENTENCE, "x = f(a[0]) ** 2  # 你好, мир", SENTENCE * 40)


class Encoder(Protocol):
    @property
    def batch_size(self) -> int:
        """How many windows are worth one call. A call should take well under a second."""

    def encode(self, windows: Sequence[Window]) -> np.ndarray: ...


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1, as float32. A zero row stays zero, and so is similar to nothing."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32, copy=False)


def agree(vectors: np.ndarray, expected: np.ndarray) -> bool:
    """Whether each unit vector is as expected."""
    return bool((vectors * expected).sum(axis=1).min() >= MIN_COSINE)


def special_tokens(tokenizer: Tokenizer) -> tuple[list[int], list[int]]:
    """The ids that go before and after a text's own."""
    framed = tokenizer.encode("a")
    content = [place for place, special in enumerate(framed.special_tokens_mask) if not special]
    return framed.ids[: content[0]], framed.ids[content[-1] + 1 :]


def plain_copy(tokenizer: Tokenizer) -> Tokenizer:
    """A tokenizer that neither truncates nor pads."""
    copy = Tokenizer.from_str(tokenizer.to_str())
    copy.no_truncation()
    copy.no_padding()
    return copy


class OnnxEncoder:
    """One unpadded, single-threaded call a window: the fastest way on a CPU, and no batch can change a vector."""

    batch_size = 1

    def __init__(self, graph: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        onnxruntime.set_default_logger_severity(4)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])

    def encode(self, windows: Sequence[Window]) -> np.ndarray:
        outputs = [self._session.run(None, {"ids": np.array([window], np.int64)})[0] for window in windows]
        return unit(np.concatenate(outputs))


class StaticEncoder:
    """The mean of a table's token vectors."""

    batch_size = 256

    def __init__(self, token_vectors: np.ndarray) -> None:
        self._table = token_vectors

    def encode(self, windows: Sequence[Window]) -> np.ndarray:
        return unit(np.stack([self._table.take(np.array(window, np.intp), axis=0).sum(axis=0) for window in windows]))


class TorchEncoder:
    """sentence-transformers itself: in padded batches on a GPU, a window at a time on a CPU."""

    def __init__(self, folder: Path, device: str, prefix_tokens: int = 0) -> None:
        import torch
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self._model = SentenceTransformer(str(folder), device=device, local_files_only=True).float().eval()
        self._prefix: dict[str, Any] = {"prompt_length": prefix_tokens} if prefix_tokens else {}
        self._turns = threading.Semaphore((os.cpu_count() or 1) if device == "cpu" else 1)
        self.batch_size = 1 if device == "cpu" else 64
        if device == "cpu":
            torch.set_num_threads(1)

    def encode(self, windows: Sequence[Window], *, half: bool = False) -> np.ndarray:
        import torch

        ids = np.full((len(windows), max(map(len, windows))), self._model.tokenizer.pad_token_id or 0, np.int64)
        mask = np.zeros_like(ids)
        for row, window in enumerate(windows):
            ids[row, : len(window)] = window
            mask[row, : len(window)] = 1
        precision = torch.autocast(self._model.device.type, torch.float16) if half else nullcontext()
        with self._turns, torch.inference_mode(), precision:
            features = {
                "input_ids": torch.from_numpy(ids).to(self._model.device),
                "attention_mask": torch.from_numpy(mask).to(self._model.device),
            }
            vectors = self._model(features | self._prefix)["sentence_embedding"]
            return unit(vectors[:, : self._model.truncate_dim].float().cpu().numpy())
