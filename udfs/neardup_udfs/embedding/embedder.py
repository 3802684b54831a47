"""Embeds texts on every core, each at most once."""

import hashlib
import threading
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Self

import numpy as np

from neardup_udfs.common.errors import OutOfTimeError
from neardup_udfs.common.progress import Progress
from neardup_udfs.embedding.cache import DiskCache, MemoryCache
from neardup_udfs.embedding.encoders import Encoder, unit
from neardup_udfs.embedding.model import Model

# Embedded even past the deadline, so that a series of short runs always ends.
MIN_TEXTS_A_RUN = 32

Windows = dict[bytes, np.ndarray]  # by a text's hash, one row for each of its windows

_interruptions = 0


def interrupt() -> None:
    """Make every existing Embedder raise KeyboardInterrupt instead of embedding. Safe in a signal handler."""
    global _interruptions
    _interruptions += 1


class Embedder:
    """A model with its cache and its worker threads. Safe to call from several threads."""

    def __init__(
        self,
        model: Model,
        cache_folder: Path | None,
        *,
        threads: int,
        deadline: float | None = None,
        ray_address: str | None = None,
        read_only: bool = False,
    ) -> None:
        self.model = model
        self.embedded = 0
        self._deadline = deadline
        self._interruptions_at_start = _interruptions
        self._closed = False
        self._read_only = read_only

        self._caches: list[DiskCache | MemoryCache] = []  # the first one takes new vectors
        if read_only or cache_folder is None:
            self._caches.append(MemoryCache())
        if cache_folder is not None:
            self._caches.append(DiskCache(Path(cache_folder), model.fingerprint, model.dimensions))

        self._remote: Encoder | None = None
        # A static model is faster than the trip to a worker.
        if ray_address and not model.is_static:
            from neardup_udfs.embedding.remote import RemoteEncoder

            self._remote = remote = RemoteEncoder(model, ray_address, self._stop_if_asked)
            threads = remote.concurrency
        self._pool = ThreadPoolExecutor(max(threads, 1), thread_name_prefix="neardup-embed")
        self._lock = threading.Lock()
        self._running: dict[bytes, Future[Windows]] = {}
        self._progress = Progress("Embedding")

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector a text. A text over the token limit gets the mean of its windows."""
        result = np.empty((len(texts), self.model.dimensions), np.float32)
        for row, windows in enumerate(self._windows(texts)):
            result[row] = windows[0] if len(windows) == 1 else unit(windows.mean(axis=0))
        return result

    def similarity(self, a: Sequence[str], b: Sequence[str]) -> np.ndarray:
        """Row-wise cosine. Long texts score as the window that is worst matched in the other text."""
        windows = self._windows([*a, *b])
        scores = [_worst_match(*pair) for pair in zip(windows[: len(a)], windows[len(a) :], strict=True)]
        return np.array(scores, np.float32).clip(-1, 1)

    def expect(self, total: int) -> None:
        """Announce how many texts are coming, cached or not, so that progress can show the time left."""
        self._progress.expect(total)

    def close(self) -> None:
        self._closed = True
        self._pool.shutdown()
        self._progress.expect(0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _windows(self, texts: Sequence[str]) -> list[np.ndarray]:
        keys = [hashlib.sha256(text.encode()).digest() for text in texts]
        missing = dict(zip(keys, texts, strict=True))
        self._progress.advance(len(keys) - len(missing), free=True)
        found: Windows = {}
        while missing:
            found |= self._gather(missing)
            missing = {key: text for key, text in missing.items() if key not in found}
        return [found[key] for key in keys]

    def _gather(self, texts: dict[bytes, str]) -> Windows:
        """Take each text from a cache, another caller's job or a new job. Leaves out what that caller gave up."""
        found: Windows = {}
        own: list[Future[Windows]] = []
        try:
            with self._lock:
                for cache in self._caches:
                    found |= cache.get([key for key in texts if key not in found])
                shared = {self._running[key] for key in texts if key in self._running}
                new = [key for key in texts if key not in found and key not in self._running]
                self._progress.advance(len(texts) - len(new), free=True)
                for batch in self._batches(new, texts):
                    own.append(self._pool.submit(self._embed, batch))
                    self._running |= dict.fromkeys(batch, own[-1])
            for job in (*own, *shared):
                try:
                    found |= job.result()
                except CancelledError:
                    continue
        except BaseException:
            self._abandon(own)
            raise
        return found

    def _batches(self, keys: list[bytes], texts: dict[bytes, str]) -> list[dict[bytes, str]]:
        if not keys:
            return []
        size = self._encoder.batch_size
        # Like lengths need little padding, and with the longest first all threads finish together.
        keys = sorted(keys, key=lambda key: -len(texts[key]))
        return [{key: texts[key] for key in keys[start : start + size]} for start in range(0, len(keys), size)]

    def _abandon(self, jobs: list[Future[Windows]]) -> None:
        """Cancel what is queued and let what is running reach the cache."""
        for job in [job for job in jobs if not job.cancel()]:
            job.exception()
        with self._lock:
            self._running = {key: job for key, job in self._running.items() if not job.done()}

    def _embed(self, texts: dict[bytes, str]) -> Windows:
        if self._deadline is not None and self.embedded >= MIN_TEXTS_A_RUN and time.monotonic() > self._deadline:
            raise OutOfTimeError(
                f"The time budget ran out after embedding {self.embedded:,} texts. They are cached: run again to go on."
            )
        encoder = self._encoder
        cut = self.model.windows(list(texts.values()))
        windows = [window for text in cut for window in text]
        parts, size = [], encoder.batch_size
        for start in range(0, len(windows), size):
            self._stop_if_asked()
            parts.append(encoder.encode(windows[start : start + size]))
        vectors = np.concatenate(parts)
        spans = pairwise(accumulate(map(len, cut), initial=0))
        result = {key: vectors[start:end] for key, (start, end) in zip(texts, spans, strict=True)}
        with self._lock:
            self._caches[0].put(result)
            self.embedded += len(result)
            for key in result:
                self._running.pop(key, None)
        # A reader answers a stream of small requests, which has no end to make progress towards.
        self._progress.advance(len(result), free=self._read_only)
        return result

    def _stop_if_asked(self) -> None:
        if _interruptions != self._interruptions_at_start:
            raise KeyboardInterrupt
        if self._closed:
            raise RuntimeError("The embedder was closed.")

    @property
    def _encoder(self) -> Encoder:
        return self._remote or self.model.encoder


def _worst_match(a: np.ndarray, b: np.ndarray) -> float:
    if len(a) == len(b) == 1:
        return float((a * b).sum())
    scores = a @ b.T
    return float(min(scores.max(axis=0).min(), scores.max(axis=1).min()))
