"""Turns files, folders and globs into a sorted list of files."""

import glob
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import is_workspace
from neardup_udfs.inputs.formats import DELTA_LOG, InputFile
from neardup_udfs.inputs.notices import cause


def find_files(arguments: Sequence[str], ignore: Sequence[Path]) -> list[InputFile]:
    """Each file once, with `relative` unique among them."""
    ignored = {folder.resolve() for folder in ignore}
    found = [_expand(argument, ignored) for argument in arguments]
    # With several folders, ids start at their common parent, so that two files called index.md stay apart.
    roots = {root for root, members in found if any(file.has_entries or not file.is_table for file in members)}
    common = Path(os.path.commonpath(roots)) if roots else None
    files: dict[Path, InputFile] = {}
    for argument, (root, members) in zip(arguments, found, strict=True):
        start = common if common and root in roots else root
        for file in members:
            parts = file.path.relative_to(start).parts
            if root != start and Path(argument).is_dir():
                source = root.relative_to(start).as_posix()
            else:
                source = parts[0] if len(parts) > 1 else start.name
            files.setdefault(file.path, replace(file, relative=printable("/".join(parts)), source=printable(source)))
    return list(files.values())


def is_hidden(name: str) -> bool:
    """Dot files, the lock files of Word and Excel, and what macOS and Spark leave beside data."""
    return name.startswith((".", "~$")) or name in {"__MACOSX", "_SUCCESS", DELTA_LOG}


def printable(name: str | PurePath) -> str:
    """A file name that can be stored as UTF-8, whatever bytes it holds."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")


def _expand(argument: str, ignored: set[Path]) -> tuple[Path, list[InputFile]]:
    """The folder that an argument's ids start from, and its files."""
    given = Path(argument) if os.path.lexists(argument) else Path(os.path.expanduser(argument))  # noqa: PTH111
    if argument and given.is_file():
        return _absolute(given).parent, [InputFile(_absolute(given), printable(given))]
    if argument and given.is_dir():
        root, paths = given, list(_walk(given, ignored, set()))
        if not paths:
            raise InputError(f"The folder {argument} holds no files. Give a folder of documents, or a table file.")
    elif argument and given.exists():
        raise InputError(f"{argument} is not a regular file. Save the data to a file and give that.")
    else:
        root, paths = _match(given, ignored)
        if not paths:
            raise InputError(f"No file or folder matches {argument!r}. Check the path.")
    holders = {_absolute(path).parent for path in paths if path.suffix == ".parquet"}
    for folder in {folder for holder in holders for folder in (holder, *holder.parents)}:
        if (folder / DELTA_LOG).is_dir():
            raise InputError(f"{argument} may hold deleted rows of a Delta table. Give its whole folder, {folder}.")
    return _absolute(root), list(map(_found, paths))


def _found(path: Path) -> InputFile:
    """A Delta table is its log, which changes with every commit."""
    if path.name == DELTA_LOG:
        return InputFile(_absolute(path), printable(path.parent), real_format="delta")
    return InputFile(_absolute(path), printable(path), named=False)


def _match(pattern: Path, ignored: set[Path]) -> tuple[Path, list[Path]]:
    # Leading folders that exist are literal, even with a bracket in their name.
    root = next((folder for folder in pattern.parents if folder.is_dir()), Path())
    rest = pattern.parts[len(root.parts) :]
    if not rest or ".." in rest:
        return root, []
    below = {folder for folder in ignored if not root.resolve().is_relative_to(folder)}
    paths: list[Path] = []
    for name in sorted(glob.glob(str(Path(*rest)), root_dir=root, recursive=True)):  # noqa: PTH207
        path = root / name
        if any(map(is_hidden, Path(name).parts)) or any(map(path.resolve().is_relative_to, below)):
            continue
        if any(is_workspace(root / part) for part in [Path(name), *Path(name).parents[:-1]]):
            continue
        if path.is_dir():
            paths.extend(_walk(path, ignored, set()))
        elif path.is_file():
            paths.append(path)
    return root, paths


def _walk(folder: Path, ignored: set[Path], above: set[Path]) -> Iterator[Path]:
    if (folder / DELTA_LOG).is_dir():
        yield folder / DELTA_LOG
        return
    above = above | {folder.resolve()}
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be read ({cause(error)}). Check its permissions.") from error
    for entry in entries:
        path = folder / entry.name
        if is_hidden(entry.name):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in ignored | above and not is_workspace(path):
            yield from _walk(path, ignored, above)


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - resolve() would rename a linked file
