"""Copies the files of an input that were not dropped into a folder, in their layout."""

import json
import shutil
import tempfile
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs.archives import members_of
from neardup_udfs.inputs.formats import compression_of
from neardup_udfs.inputs.manifest import FileState, Origin

# Lists the files of a folder that an export made.
_MARK = ".neardup-export"
# A file manager leaves these in any folder that it shows.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Gives an empty folder that takes the place of `target` once it is whole."""
    _check_is_ours(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=target.parent) as scratch:
        draft, old = Path(scratch) / "new", Path(scratch) / "old"
        draft.mkdir()
        yield draft
        (draft / _MARK).write_text(json.dumps(_listing(draft)), encoding="utf-8")
        _check_is_ours(target)
        if target.exists():
            target.rename(old)
        draft.rename(target)


def copy_kept(origin: Origin, left_out: Collection[str], folder: Path) -> list[str]:
    """Gives the ids of the files copied. One that a run skipped was not dropped, so it is copied too."""
    references = {file.path for file in origin.references}
    copied: list[str] = []
    for file in origin.files:
        if FileState.of(Path(file.path), file.relative)[:3] != file[:3]:
            raise InputError(f"{file.path} has changed or gone since the last run. Run neardup again, then export.")
        if file.relative in left_out or file.path in references:
            continue
        if compression_of(file.relative) == "zip" and zipfile.is_zipfile(file.path):
            copied += _unzip(file, left_out, folder)
        else:
            shutil.copy2(file.path, _place(folder, file.relative))
            copied.append(file.relative)
    return copied


def _unzip(file: FileState, left_out: Collection[str], folder: Path) -> Iterator[str]:
    with zipfile.ZipFile(file.path) as archive:
        for member, name in members_of(archive):
            if (relative := f"{file.relative}/{name}") not in left_out:
                with archive.open(member) as stream, _place(folder, relative).open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
                yield relative


def _place(folder: Path, relative: str) -> Path:
    path = folder / relative
    if path.exists() or not path.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{relative} has no place of its own in one folder. Rename it, and run neardup again.")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _listing(folder: Path) -> dict[str, list[int]]:
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return {
        path.relative_to(folder).as_posix(): [path.lstat().st_size, path.lstat().st_mtime_ns]
        for path in paths
        if path.name not in _LITTER and path != folder / _MARK
    }


def _check_is_ours(target: Path) -> None:
    if not target.exists() or (target.is_dir() and not any(target.iterdir())):
        return
    written = None
    with suppress(OSError, ValueError, TypeError):
        written = dict(json.loads((target / _MARK).read_bytes()))
    if written is None:
        raise InputError(f"{target} exists, and `neardup export` did not make it. Name a new or empty folder.")
    for name, state in _listing(target).items():
        if written.get(name) != state:
            raise InputError(f"{target / name} was added or changed after the last export. Name a new or empty folder.")
