"""Finds the files that a document refers to, such as its pictures, so that they can be fingerprinted."""

import posixpath
import zipfile
import zlib
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from neardup_udfs.inputs import limits
from neardup_udfs.inputs.documents.fingerprints import is_remote
from neardup_udfs.inputs.documents.original import Fetch
from neardup_udfs.inputs.formats import InputFile

_PICTURES = {".avif", ".bmp", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".tif", ".tiff", ".webp"}


def _path_of(reference: str) -> str:
    return unquote(reference.strip().partition("#")[0].partition("?")[0])


def within(archive: zipfile.ZipFile, member: str) -> Fetch:
    """Resolves the references of one member among the others."""

    def fetch(reference: str) -> bytes | None:
        name = posixpath.normpath(posixpath.join(posixpath.dirname(member), _path_of(reference))).lstrip("/")
        try:
            found = archive.getinfo(name)
            return None if is_remote(reference) or found.file_size > limits.DOCUMENT_BYTES else archive.read(found)
        except (KeyError, RuntimeError, zipfile.BadZipFile, zlib.error):
            return None

    return fetch


@lru_cache(maxsize=1)
def _opened(path: Path, _changed: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


class Neighbours:
    """The files under the input's folder or in its zip archive, and pictures above that folder."""

    def __init__(self, file: InputFile) -> None:
        self._file = file

    @cached_property
    def _place(self) -> Path:
        # The path of a file that was unpacked is a scratch copy.
        return Path(self._file.label).absolute() if self._file.compression else self._file.path

    def fetch(self, reference: str) -> bytes | None:
        if is_remote(reference):
            return None
        try:
            return self._from_archive(reference) if self._file.compression == "zip" else self._from_folder(reference)
        except (OSError, ValueError, RuntimeError):
            return None

    def _from_archive(self, reference: str) -> bytes | None:
        for path in filter(Path.is_file, self._place.parents):
            return within(_opened(path, path.stat().st_mtime_ns), self._place.relative_to(path).as_posix())(reference)
        return None

    def _from_folder(self, reference: str) -> bytes | None:
        name = _path_of(reference)
        folders = self._place.parents[: max(1, len(PurePosixPath(self._file.relative).parts))]
        # A site's root may be any folder above the page.
        for folder in folders if name.startswith("/") else folders[:1]:
            path = (folder / name.lstrip("/")).resolve()
            is_allowed = path.is_relative_to(folders[-1].resolve()) or path.suffix.lower() in _PICTURES
            if is_allowed and path.is_file() and path.stat().st_size <= limits.DOCUMENT_BYTES:
                return path.read_bytes()
        return None
