"""The user's cache of prepared models: all that a run needs of a model, in files that load without torch."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock

from neardup_udfs.common.errors import InputError, is_full_disk
from neardup_udfs.common.user_cache import user_cache
from neardup_udfs.embedding import source

FORMAT = 2
TOKENIZER = "tokenizer.json"
TOKEN_VECTORS = "token_vectors.npy"
GRAPH = "model.onnx"
_MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Facts:
    """What preparing a model found out about it."""

    runtime: str  # "onnx", "static", or "torch" when the export failed
    dimensions: int
    max_tokens: int
    pools_prefix: bool = True


@dataclass(frozen=True)
class Prepared:
    original: Path
    digest: str
    folder: Path
    facts: Facts


def cache_folder() -> Path:
    return user_cache() / f"models-{FORMAT}"


def prepare(name: str) -> Prepared:
    """The prepared form of a model: from the cache if it is there and intact, else made now."""
    if found := _cached(name):
        return found
    cache = cache_folder()
    try:
        cache.mkdir(parents=True, exist_ok=True)
        lock = FileLock(cache / "lock").acquire()
    except OSError as error:
        raise InputError(
            f"Cannot write to {cache} ({error.strerror}). Set NEARDUP_CACHE to a writable folder."
        ) from error
    with lock:
        if found := _cached(name):
            return found
        for leftover in cache.glob("*.partial"):
            shutil.rmtree(leftover, ignore_errors=True)
        staging = Path(tempfile.mkdtemp(suffix=".partial", dir=cache))
        try:
            return _make(name, staging)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def write_manifest(folder: Path, facts: Facts) -> None:
    checksums = {file.name: _checksum(file) for file in folder.iterdir()}
    (folder / _MANIFEST).write_text(json.dumps({"facts": asdict(facts), "checksums": checksums}))


def _cached(name: str) -> Prepared | None:
    original = source.find(name)
    if original is None:
        return None
    digest = source.digest(original)
    folder = cache_folder() / digest
    facts = verified_facts(folder)
    return Prepared(original, digest, folder, facts) if facts else None


def verified_facts(folder: Path) -> Facts | None:
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        intact = all(_checksum(folder / file) == checksum for file, checksum in manifest["checksums"].items())
        return Facts(**manifest["facts"]) if intact else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _make(name: str, staging: Path) -> Prepared:
    # A process of its own keeps torch's memory, threads and chatter out of this one.
    command = [sys.executable, "-P", "-m", "neardup_udfs.embedding.export", name, str(staging)]
    environment = {**os.environ, "HF_HUB_DISABLE_TELEMETRY": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    result = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", env=environment
    )
    original, facts = source.find(name), verified_facts(staging)
    if original is None or facts is None:
        cause = (result.stderr.strip().splitlines() or [f"exit status {result.returncode}"])[-1][:200]
        if is_full_disk(cause):
            raise InputError(f"The disk that holds {staging.parent} is full. Free some space, or set NEARDUP_CACHE.")
        if original is None:
            raise InputError(
                f"Model '{name}' is not on this machine and could not be downloaded ({cause}). Check the name, "
                "or save the model where there is a network and give its folder with --model FOLDER."
            )
        raise InputError(
            f"Cannot load the model in {original} ({cause}). Give a sentence-transformers model with --model."
        )
    digest = source.digest(original)
    folder = staging.parent / digest
    shutil.rmtree(folder, ignore_errors=True)
    staging.chmod(0o755)
    staging.rename(folder)
    return Prepared(original, digest, folder, facts)


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
