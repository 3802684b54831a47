"""Unpacks compressed input into a scratch folder, and packs exports."""

import bz2
import gzip
import lzma
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow as pa

from neardup_udfs.errors import InputError
from neardup_udfs.inputs import limits
from neardup_udfs.inputs.discovery import is_hidden
from neardup_udfs.inputs.formats import InputFile, compression_of
from neardup_udfs.inputs.notices import cause

_MAGIC = {b"\x1f\x8b\x08": "gz", b"\xfd7zXZ\x00": "xz", b"\x28\xb5\x2f\xfd": "zst"}
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException)


def scratch_file(scratch: Path) -> Path:
    with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as handle:
        return Path(handle.name)


def unpack(file: InputFile, scratch: Path) -> list[InputFile]:
    """The plain files in a zip archive, the plain form of a compressed file, or else the file itself."""
    try:
        with file.path.open("rb") as handle:
            head = handle.read(10)
    except OSError as error:
        raise InputError(f"{file.label} cannot be read ({cause(error)}). Check the path and permissions.") from error
    try:
        if head and compression_of(file.label) == "zip":
            return list(_members(file, scratch))
        # The content decides: browsers unpack a .gz and keep its name, and some tools compress without renaming.
        compression = next((name for magic, name in _MAGIC.items() if head.startswith(magic)), None)
        if head.startswith(b"BZh") and head[4:] in (b"1AY&SY", b"\x17rE8P\x90"):
            compression = "bz2"
        if compression is None:
            return [file]
        with _open(file.path, compression, "rb") as stream:
            return [replace(file, path=_copy(stream, file, scratch), compression=compression)]
    except _DAMAGE as error:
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
        with _open(path, compression, "wb") as stream:
            yield stream


def _open(path: Path, compression: str | None, mode: str) -> Any:
    match compression:
        case "gz":
            return gzip.GzipFile(path, mode, compresslevel=3, mtime=0)
        case "bz2":
            return bz2.open(path, mode)
        case "xz":
            return lzma.open(path, mode, preset=1 if mode == "wb" else None)
        case "zst":
            return (pa.CompressedOutputStream if mode == "wb" else pa.CompressedInputStream)(path.open(mode), "zstd")
    return path.open(mode)


def _members(file: InputFile, scratch: Path) -> Iterator[InputFile]:
    with zipfile.ZipFile(file.path) as archive:
        check_zip(archive, file)
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            parts = [part for part in PurePosixPath(member.filename).parts if part not in ("/", "..")]
            if member.is_dir() or not parts or any(map(is_hidden, parts)):
                continue
            name = "/".join(parts)
            inner = replace(
                file, label=f"{file.label}/{name}", relative=f"{file.relative}/{name}", named=False, compression="zip"
            )
            if file.named:
                inner = replace(inner, source=parts[0] if len(parts) > 1 else Path(file.label).stem)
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
