"""Keeps the whole documents that are searched on disk, and indexes them when a search first needs it."""

import threading
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from boltons.fileutils import atomic_save

from neardup_udfs.common.errors import InputError
from neardup_udfs.search.growing_wholes import GrowingWholeIndex
from neardup_udfs.search.index import VectorIndex
from neardup_udfs.search.wholes import WholeIndex, read_wholes, vector_batches


class WholeStore:
    """One corpus at a time, under its fingerprint."""

    def __init__(self, folder: Path, threads: int, ray_address: str | None, *, read_only: bool = False) -> None:
        self._read_only = read_only
        self._folder, self._threads, self._ray_address = folder, threads, ray_address
        self._indexes: dict[str, WholeIndex] = {}
        self._indexing = threading.Lock()

    def _vectors(self) -> VectorIndex:
        return VectorIndex(self._folder / "vectors", threads=self._threads, ray_address=self._ray_address)

    def save(self, fingerprint: str, texts: pa.Table) -> None:
        """Replace the corpus."""
        self._vectors().update(vector_batches(read_wholes(texts.select(["text_hash", "vector"]))))
        path = self._folder / f"{fingerprint}.parquet"
        with atomic_save(str(path), overwrite_part=True) as file:
            pq.write_table(texts, file)
        for earlier in set(self._folder.glob("*.parquet")) - {path}:
            earlier.unlink()

    def index(self, fingerprint: str) -> WholeIndex:
        """The index of the corpus that was saved under this fingerprint."""
        with self._indexing:
            if fingerprint not in self._indexes:
                path = self._folder / f"{fingerprint}.parquet"
                if self._read_only:  # A later build may have replaced it, and `check` then searches that corpus.
                    path = next(self._folder.glob("*.parquet"), path)
                if fingerprint and not path.exists():
                    raise InputError(f"The documents in {self._folder} are not those of the last build. Run it again.")
                wholes = read_wholes(pq.ParquetFile(path).read()) if fingerprint else []
                kind = GrowingWholeIndex if self._read_only else WholeIndex
                self._indexes[fingerprint] = kind(wholes, self._vectors())
            return self._indexes[fingerprint]
