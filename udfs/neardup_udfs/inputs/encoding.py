"""Finds a text file's encoding, and converts it to UTF-8."""

import codecs
import re
from pathlib import Path

from neardup_udfs.errors import InputError
from neardup_udfs.inputs.archives import scratch_file
from neardup_udfs.inputs.formats import InputFile

_BLOCK = 1 << 20
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_LEGACY = ["cp1252", "cp1250", "cp1251", "cp1253", "cp1255", "cp1256", "koi8_r", "cp932", "euc_jp", "gb18030", "big5"]
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1e]")
_STRAY_BYTES = "neardup-windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_windows_1252)


def is_binary(head: bytes) -> bool:
    head = head[:8192]
    return _wide_encoding(head) is None and len(_CONTROL.findall(head)) > max(2, len(head) // 50)


def decode(data: bytes, declared: str | None = None) -> str:
    """`declared` is what the file says of itself, believed only where the bytes are not Unicode."""
    encoding = _wide_encoding(data[:8192])
    if encoding is None:
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError:
            encoding = declared or _legacy_encoding(data)
    return data.decode(encoding, _STRAY_BYTES).removeprefix("\ufeff")


def as_utf8(file: InputFile, scratch: Path, notices: list[str]) -> Path:
    """The file itself when it is UTF-8, else a converted copy. Either may start with a byte order mark."""
    with file.path.open("rb") as handle:
        head = handle.read(8192)
    if is_binary(head):
        raise InputError(f"{file.label} holds binary data, not text. Give it the extension of its real format.")
    encoding = _wide_encoding(head)
    errors = "replace" if encoding else _STRAY_BYTES
    if encoding is None:
        block = _first_invalid_block(file.path)
        if block is None:
            return file.path
        encoding = _legacy_encoding(block)
        reading = (
            "UTF-8 with stray Windows-1252 bytes" if encoding == "utf-8" else encoding.replace("cp12", "Windows-12")
        )
        notices.append(f"{file.label} is not UTF-8 and was read as {reading}.")
    target = scratch_file(scratch)
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    with file.path.open("rb") as handle, target.open("wb") as output:
        while block := handle.read(_BLOCK):
            output.write(decoder.decode(block).encode())
        if decoder.getstate()[0] and errors == "replace":
            raise InputError(f"{file.label} ends in the middle of a character, so it is cut short. Copy it again.")
        output.write(decoder.decode(b"", final=True).encode())
    return target


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _first_invalid_block(path: Path) -> bytes | None:
    decoder = codecs.getincrementaldecoder("utf-8")()
    block = b""
    with path.open("rb") as handle:
        try:
            while following := handle.read(_BLOCK):
                block = following
                decoder.decode(block)
            decoder.decode(b"", final=True)
        except UnicodeDecodeError:
            return block + handle.readline(_BLOCK)
    return None


def _legacy_encoding(data: bytes) -> str:
    sample = b"\n".join(line for line in data.splitlines() if not line.isascii())[:_BLOCK]
    text = sample.decode("utf-8", "replace")
    invalid = text.count("\ufffd")
    if len(re.findall(r"[^\x00-\x7f]", text)) >= 2 * invalid:
        return "utf-8"
    # Western text has its accented letters singly, and statistical detection is unreliable on so few of them.
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if sum(len(run) for run in runs if len(run) > 2) < sum(map(len, runs)) / 3:
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=_LEGACY).best()
    return best.encoding if best else "cp1252"
