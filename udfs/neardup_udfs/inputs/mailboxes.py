"""Reads an mbox file as a table of mails, each with the text that it would have as a file, and writes one."""

import email
import hashlib
import mailbox
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from email.message import EmailMessage
from typing import IO

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import limits
from neardup_udfs.inputs.documents.mail import read_message
from neardup_udfs.inputs.documents.mail_headers import header
from neardup_udfs.inputs.documents.tree import legal
from neardup_udfs.inputs.encoding import decode
from neardup_udfs.inputs.entries import ORIGINAL, Entry, to_table
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.notices import UnreadableError
from neardup_udfs.inputs.pieces import Piece, Reading

_HEADERS = {"title": "Subject", "author": "From", "recipients": "To", "date": "Date"}
_OPENING = re.compile(rb"From [^\n]*\n[!-9;-~]+:")
# A mail is bytes in any charset, and this encoding gives each byte a character.
_AS_BYTES = "latin-1"


def read_mailbox(file: InputFile, reading: Reading) -> Iterator[Piece]:
    reading.fields = ("text",)
    with file.path.open("rb") as handle:
        if (head := handle.read(4096).lstrip()) and not _OPENING.match(head):
            raise InputError(
                f"{file.label} does not start with a line 'From ...' and a header, as an mbox file does. "
                "Export it again, or give a single mail the extension .eml."
            )
    entries = (_entry(number, data, file.label) for number, data in enumerate(_messages(file), 1))
    return to_table(file, [*_HEADERS, "text"], entries)


def write_mailbox(rows: Iterable[Mapping[str, str | None]], stream: IO[bytes]) -> None:
    """A row that did not come from a mailbox becomes a mail that lists its columns."""
    for row in rows:
        original = row.get(ORIGINAL) or ""
        if original.startswith("From "):
            data = original.encode(_AS_BYTES, "backslashreplace")
        else:
            message = EmailMessage()
            message["Subject"] = " ".join((row.get("title") or "").split())
            message.set_content("\n".join(f"{name}: {value}" for name, value in row.items() if value), cte="base64")
            data = b"From MAILER-DAEMON Thu Jan  1 00:00:00 1970\n" + message.as_bytes()
        stream.write(data if data.endswith(b"\r\n\r\n") else data.removesuffix(b"\n") + b"\n\n")


def _messages(file: InputFile) -> Iterator[bytes]:
    """Some programs do not quote a line of a body that starts with "From ". No header follows such a line."""
    message = b""
    with closing(mailbox.mbox(file.path, create=False)) as box:
        for key in box.iterkeys():
            data = box.get_bytes(key, from_=True)
            if message and _OPENING.match(data):
                yield message
                message = b""
            message += b"\n" + data if message else data
            limits.check_document(len(message), file.label)
    if message:
        yield message


def _entry(number: int, data: bytes, label: str) -> Entry:
    mail = re.sub(rb"(?m)^>(>*From )", rb"\1", data.partition(b"\n")[2])
    try:
        text = read_message(mail, label).text
    except UnreadableError:
        text = legal(decode(mail))
    except RecursionError:
        raise limits.too_deep(f"{label}, mail {number}") from None
    message = email.message_from_bytes(re.split(rb"\n\r?\n", mail, maxsplit=1)[0])
    key = header(message, "Message-ID").strip("<> ") or hashlib.sha256(text.encode()).hexdigest()[:8]
    return Entry(number, key, [*(header(message, name) for name in _HEADERS.values()), text], data.decode(_AS_BYTES))
