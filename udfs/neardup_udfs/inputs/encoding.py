"""Turns bytes into text. chardet names every encoding but UTF-8."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO

import chardet

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs.formats import InputFile

_CANDIDATES = (
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "euc-jp", "gb18030", "big5", "cp949", "cp874", "koi8-r"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
)
# A few accents or symbols tell chardet next to nothing, and most files with so few are Western.
_LEAST_CONFIDENCE = 0.08
_HEAD_BYTES = 8192
_SAMPLE_LINES = 2000
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1e]")
_STRAY_BYTES = "neardup-windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_windows_1252)


def is_binary(data: bytes) -> bool:
    head = data[:_HEAD_BYTES]
    return _has_controls(head) and not (chardet.detect(head)["encoding"] or "").lower().startswith(("utf-16", "utf-32"))


def decode(data: bytes, declared: str | None = None) -> str:
    """`declared` is what the user or the file says, and holds where the bytes are not Unicode."""
    return data.decode(_encoding_of(io.BytesIO(data), declared), _STRAY_BYTES).removeprefix("\ufeff")


@contextmanager
def open_text(file: InputFile, notices: list[str], newline: str = "") -> Iterator[IO[str]]:
    """A table file, decoded as it is read."""
    with file.path.open("rb") as handle:
        if not file.encoding and is_binary(handle.peek(_HEAD_BYTES)):
            raise InputError(f"{file.label} holds binary data, not text. Give it the extension of its real format.")
        encoding = _encoding_of(handle, file.encoding)
        is_guess = encoding != file.encoding and not encoding.startswith("utf")
        if is_guess:
            notices.append(f"{file.label} is not UTF-8 and was read as {encoding}. If that is wrong, --set encoding=.")
        handle.seek(0)
        errors = _STRAY_BYTES if is_guess or encoding == "utf-8-sig" else "strict"
        try:
            yield io.TextIOWrapper(handle, encoding, errors, newline)
        except UnicodeError as error:
            raise InputError(
                f"{file.label} is not whole {encoding} text. Copy it again if it is cut short, or --set encoding=."
            ) from error


def _has_controls(head: bytes) -> bool:
    return len(_CONTROL.findall(head)) > max(2, len(head) // 50)


def _encoding_of(handle: IO[bytes], declared: str | None) -> str:
    sample = handle.read(_HEAD_BYTES)
    if not (_has_controls(sample) or sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))):
        # Lines of plain ASCII fit every encoding, and would drown the others.
        handle.seek(0)
        sample = b"".join(islice((line for line in handle if not line.isascii()), _SAMPLE_LINES))
        text = sample.decode("utf-8", "replace")
        foreign, invalid = len(text) - len(text.encode("ascii", "ignore")), text.count("\ufffd")
        if (foreign and not invalid) if declared else foreign >= 2 * invalid:
            return "utf-8-sig"
    found = chardet.detect(sample, include_encodings=_CANDIDATES, prefer_superset=True)
    name = (found["encoding"] or "utf-8-sig").lower()
    if name in ("utf-16", "utf-32"):
        return name
    return declared or (name if found["confidence"] >= _LEAST_CONFIDENCE else "windows-1252")
