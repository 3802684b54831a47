"""File writes that survive a crash or a power cut."""

import os
from pathlib import Path


def append_bytes(path: Path, data: bytes) -> None:
    is_new = not path.exists()
    _write(path, "ab", data)
    if is_new:
        _sync_folder(path.parent)


def replace_bytes(path: Path, data: bytes) -> None:
    """A reader sees all of the old content or all of the new."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        _write(draft, "wb", data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    _sync_folder(path.parent)


def _write(path: Path, mode: str, data: bytes) -> None:
    with path.open(mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    if os.name != "posix":  # Windows cannot open a folder.
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
