"""Unpacks compressed input into a scratch folder, and packs exports."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO

from xopen import xopen

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import limits
from neardup_udfs.inputs.discovery import is_hidden
from neardup_udfs.inputs.formats import DELTA_LOG, InputFile, compression_of
from neardup_udfs.inputs.notices import cause


def scratch_file(scratch: Path) -> Path:
    with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as handle:
        return Path(handle.name)


def unpack(file: InputFile, scratch: Path) -> list[InputFile]:
    """The plain files in a zip archive, the plain form of a compressed file, or else the file itself."""
    compression = compression_of(file.label)
    try:
        if compression == "zip" and file.path.stat().st_size:
            return list(_members(file, scratch))
        # Given no name, xopen goes by the content: browsers unpack a .gz and keep its name.
        with file.path.open("rb") as named, open(named.fileno(), "rb", closefd=False) as handle:
            stream = xopen(handle, "rb", threads=0)
            if stream is handle:
                return [file]
            return [replace(file, path=_copy(stream, file, scratch), compression=compression)]
    except (PermissionError, FileNotFoundError, IsADirectoryError) as error:
        raise InputError(f"{file.label} cannot be read ({cause(error)}). Check the path and permissions.") from error
    except InputError:
        raise
    except Exception as error:  # Each decompressor has errors of its own.
        raise InputError(
            f"{file.label} is cut short, damaged or locked ({cause(error)}). Copy or compress it again."
        ) from error


def check_zip(archive: zipfile.ZipFile, file: InputFile) -> None:
    """zipfile never reads past a member's declared size, so the sizes can be trusted."""
    expanded = sum(member.file_size for member in archive.infolist())
    limits.check_expansion(file.path.stat().st_size, expanded, file.label)


@contextmanager
def packed(path: Path, compression: str | None, member: str) -> Iterator[IO[bytes]]:
    """Opens `path` for writing. `member` is the name inside a zip archive."""
    if compression == "zip":
        with (
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
            archive.open(member, "w", force_zip64=True) as stream,
        ):
            yield stream
    else:
        with xopen(path, "wb", compresslevel=1, threads=0, format=compression) as stream:
            yield stream


def members_of(archive: zipfile.ZipFile) -> Iterator[tuple[zipfile.ZipInfo, str]]:
    """The files that are not hidden, each with a name that stays inside the archive."""
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        parts = [part for part in PurePosixPath(member.filename).parts if part not in ("/", "//", "..")]
        if not member.is_dir() and parts and not any(map(is_hidden, parts)):
            yield member, "/".join(parts)


def _members(file: InputFile, scratch: Path) -> Iterator[InputFile]:
    with zipfile.ZipFile(file.path) as archive:
        check_zip(archive, file)
        if any(DELTA_LOG in name.split("/") for name in archive.namelist()):
            raise InputError(f"{file.label} holds a Delta table. Unpack it, and give the table's folder.")
        for member, name in members_of(archive):
            inner = replace(
                file, label=f"{file.label}/{name}", relative=f"{file.relative}/{name}", named=False, compression="zip"
            )
            if file.named:
                inner = replace(inner, source=name.partition("/")[0] if "/" in name else Path(file.label).stem)
            if compression_of(name):
                raise InputError(f"{inner.label} is an archive inside an archive. Unpack {file.label} first.")
            if inner.format:
                with archive.open(member) as stream:
                    inner = replace(inner, path=_copy(stream, file, scratch))
            yield inner


def _copy(stream: IO[bytes], archive: InputFile, scratch: Path) -> Path:
    target, size = scratch_file(scratch), archive.path.stat().st_size
    with target.open("wb") as output:
        while block := stream.read(1 << 20):
            limits.check_expansion(size, output.tell() + len(block), archive.label)
            output.write(block)
    return target
