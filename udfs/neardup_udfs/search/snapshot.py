"""An index on disk: immutable files, and a manifest that is replaced in one step to publish them."""

import json
import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from neardup_udfs.search.graph import Graph

FORMAT = 2
MANIFEST = "manifest.json"
LOCK = "lock"
KEY = np.dtype("S64")


class DamagedIndexError(Exception):
    """A file of the index is missing or fails its checksum."""


class Snapshot:
    """One published state of an index, verified and memory-mapped. It stays readable after its files are deleted.

    `keys` and `matrix` hold the live entries in key order. The graphs know entries by a label that never changes;
    `rows` gives each label's row, or -1 once its key is gone. Each graph has a row of `centres`. Without graphs,
    search is exact.
    """

    def __init__(self, folder: Path, manifest: bytes) -> None:
        self.manifest = manifest
        try:
            content = json.loads(manifest)
            if content["format"] != FORMAT:
                raise ValueError("another format")
            self.files = {role: folder / name for role, (name, _) in content["files"].items()}
            for role, (name, checksum) in content["files"].items():
                if _checksum(self.files[role]) != checksum:
                    raise ValueError(f"{name} fails its checksum")
            self.keys = _mapped(self.files["keys"], KEY)
            self.matrix = _mapped(self.files["matrix"], np.dtype("<f4")).reshape(len(self.keys), content["dimensions"])
            self.rows = _mapped(self.files["rows"], np.dtype("<i8"))
            self.graph_files = [file for role, file in self.files.items() if role.startswith("graph")]
            centres = _mapped(self.files["centres"], np.dtype("<f4"))
            self.centres = centres.reshape(len(self.graph_files), content["dimensions"])
            self.graphs = [Graph(_mapped(file, np.dtype("u1")), content["dimensions"]) for file in self.graph_files]
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError, RuntimeError) as error:
            raise DamagedIndexError(str(error)) from error


def read_manifest(folder: Path) -> bytes | None:
    try:
        return (folder / MANIFEST).read_bytes()
    except FileNotFoundError:
        return None


def publish(folder: Path, files: dict[str, Path], dimensions: int) -> None:
    described = {role: (file.name, _checksum(file)) for role, file in files.items()}
    draft = folder / f"{MANIFEST}.partial"
    draft.write_text(json.dumps({"format": FORMAT, "dimensions": dimensions, "files": described}))
    draft.replace(folder / MANIFEST)


def remove_unused(folder: Path, used: Iterable[Path]) -> None:
    """Delete the files of earlier states, and those that an interrupted update left."""
    for file in set(folder.glob("*.bin")) - set(used):
        try:
            file.unlink()
        except PermissionError:  # Windows keeps a file that a reader has mapped. A later update removes it.
            continue


def _mapped(file: Path, dtype: np.dtype) -> np.ndarray:
    return np.asarray(np.memmap(file, dtype, "r")) if file.stat().st_size else np.empty(0, dtype)


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
