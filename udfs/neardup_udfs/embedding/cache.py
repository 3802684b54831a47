"""Vectors by the hash of their text: on disk for good, or in memory for a while."""

import errno
import os
import zlib
from collections import OrderedDict
from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np
from filelock import FileLock

# `hint` is the start of the text's hash. The checksum covers the whole hash and the vectors.
_ENTRY = np.dtype([("hint", "<u8"), ("offset", "<u8"), ("size", "<u4"), ("checksum", "<u4")])
_RECENT_ENTRIES = 4096


class DiskCache:
    """Two append-only files: the vectors, and a table of where each text's vectors lie.

    Nothing is overwritten and every read is checked. So readers need no lock, and damage of any kind costs only
    the entries that it hit: they look absent, and are embedded and appended again. Not thread-safe.
    """

    def __init__(self, folder: Path, fingerprint: str, dimensions: int) -> None:
        self._data = folder / f"{fingerprint}.vectors"
        self._table = folder / f"{fingerprint}.entries"
        self._writing = FileLock(folder / f"{fingerprint}.lock")
        self._dimensions = dimensions
        self._settled = self._recent = np.empty(0, _ENTRY)
        self._hints = np.empty(0, np.uint64)

    def get(self, keys: Collection[bytes]) -> dict[bytes, np.ndarray]:
        try:
            self._read_new_entries()
            stream = self._data.open("rb", buffering=0)
        except FileNotFoundError:
            return {}
        hints = np.array([_hint(key) for key in keys], np.uint64)
        found = {}
        with stream:
            end = os.fstat(stream.fileno()).st_size
            for entries, known in ((self._recent, self._recent["hint"]), (self._settled, self._hints)):
                starts, stops = (known.searchsorted(hints, side).tolist() for side in ("left", "right"))  # type: ignore[call-overload]
                for key, start, stop in zip(keys, starts, stops, strict=True):
                    for _, offset, size, checksum in entries[start:stop].tolist():
                        if key in found or not size or offset + size > end:
                            continue
                        stream.seek(offset)
                        data = stream.read(size)
                        if zlib.crc32(key + data) == checksum:
                            found[key] = np.frombuffer(data, "<f4").reshape(-1, self._dimensions)
        return found

    def put(self, vectors: Mapping[bytes, np.ndarray]) -> None:
        """Hand the vectors to the operating system at once, so that they outlive a killed process."""
        try:
            self._data.parent.mkdir(parents=True, exist_ok=True)
            with self._writing:
                self._append(vectors)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                message = f"The disk is full: no space left for vectors in {self._data.parent}. Free some and run again"
                raise OSError(error.errno, message) from error
            raise

    def _append(self, vectors: Mapping[bytes, np.ndarray]) -> None:
        entries = []
        with self._data.open("ab") as stream:
            for key, windows in vectors.items():
                data = windows.astype("<f4", copy=False).tobytes()
                entries.append((_hint(key), stream.tell(), len(data), zlib.crc32(key + data)))
                stream.write(data)
        with self._table.open("ab") as stream:
            torn_entry_padding = bytes(-stream.tell() % _ENTRY.itemsize)
            stream.write(torn_entry_padding + np.array(entries, _ENTRY).tobytes())

    def _read_new_entries(self) -> None:
        present = self._table.stat().st_size // _ENTRY.itemsize
        known = len(self._settled) + len(self._recent)
        if present == known:
            return
        if present < known:
            self._settled = self._recent = np.empty(0, _ENTRY)
            self._hints, known = np.empty(0, np.uint64), 0
        added = np.fromfile(self._table, _ENTRY, present - known, offset=known * _ENTRY.itemsize)
        self._recent = _by_hint(self._recent, added)
        if len(self._recent) > max(_RECENT_ENTRIES, len(self._settled) // 32):
            self._settled, self._recent = _by_hint(self._settled, self._recent), np.empty(0, _ENTRY)
            self._hints = np.ascontiguousarray(self._settled["hint"])


class MemoryCache:
    """The most recently used vectors, up to a size. Not thread-safe."""

    def __init__(self, max_bytes: int = 64 << 20) -> None:
        self._vectors: OrderedDict[bytes, np.ndarray] = OrderedDict()
        self._free_bytes = max_bytes

    def get(self, keys: Collection[bytes]) -> dict[bytes, np.ndarray]:
        found = {key: self._vectors[key] for key in keys if key in self._vectors}
        for key in found:
            self._vectors.move_to_end(key)
        return found

    def put(self, vectors: Mapping[bytes, np.ndarray]) -> None:
        for key, windows in vectors.items():
            if key not in self._vectors:
                self._vectors[key] = windows.copy()
                self._free_bytes -= windows.nbytes
        while self._free_bytes < 0:
            self._free_bytes += self._vectors.popitem(last=False)[1].nbytes


def _hint(key: bytes) -> int:
    return int.from_bytes(key[:8], "little")


def _by_hint(*parts: np.ndarray) -> np.ndarray:
    entries = np.concatenate(parts)
    return entries[entries["hint"].argsort(kind="stable")]
