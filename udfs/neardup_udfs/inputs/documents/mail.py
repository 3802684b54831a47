"""Reads an e-mail message, or a web page saved as one (MHTML)."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage
from typing import cast
from urllib.parse import unquote

from neardup_udfs.inputs import limits
from neardup_udfs.inputs.documents import fingerprints
from neardup_udfs.inputs.documents.mail_headers import header
from neardup_udfs.inputs.documents.original import DAMAGED, Document, Original
from neardup_udfs.inputs.documents.tree import legal
from neardup_udfs.inputs.documents.web_page import decode_page, read_page
from neardup_udfs.inputs.encoding import decode
from neardup_udfs.inputs.notices import UnreadableError

_HEADERS = ("From", "To", "Cc", "Bcc", "Reply-To", "Resent-From", "Resent-To", "Resent-Cc", "Date", "Subject")
_SIGNATURES = {"application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature"}


def read(original: Original) -> Document:
    limits.check_document(original.path.stat().st_size, original.label)
    return read_message(original.path.read_bytes(), original.label)


def read_message(data: bytes, label: str) -> Document:
    try:
        message = email.message_from_bytes(data, policy=email.policy.default)
        if not message.keys():
            raise UnreadableError(DAMAGED)
        text = "\n\n".join(filter(None, _Message(message, label).blocks()))
        return Document(header(message, "Subject"), text)
    except (ValueError, LookupError, AttributeError) as error:
        # The standard library raises these on malformed headers.
        raise UnreadableError(DAMAGED) from error


class _Message:
    def __init__(self, message: EmailMessage, label: str) -> None:
        self.message, self.label = message, label
        self.shown: set[int] = set()

    def blocks(self) -> Iterator[str]:
        is_saved_page = "Snapshot-Content-Location" in self.message
        names = () if is_saved_page else _HEADERS
        yield "\n".join(f"{name}: {value}" for name in names if (value := header(self.message, name)))
        yield from self._part(self.message)

    def _part(self, part: EmailMessage) -> Iterator[str]:
        kind = part.get_content_type()
        children = cast("list[EmailMessage]", part.get_payload()) if part.is_multipart() else None
        if children is None:
            if id(part) not in self.shown and kind not in _SIGNATURES:
                yield self._leaf(part)
        elif part.get_content_maintype() == "message":
            for child in children:
                yield from _Message(child, self.label).blocks() if kind == "message/rfc822" else [legal(str(child))]
        elif kind == "multipart/alternative":
            yield from self._alternatives(children)
        else:
            for child in children:
                yield from self._part(child)

    def _alternatives(self, parts: list[EmailMessage]) -> Iterator[str]:
        """The richest form, and any other whose words it lacks or has in another order."""
        richest: list[str] = []
        for part in reversed(parts):
            text = "\n\n".join(filter(None, self._part(part)))
            words, rest = re.findall(r"[^\W_]+", text.casefold()), iter(richest)
            if not richest or not all(word in rest for word in words):
                yield text
            richest = richest or words

    def _leaf(self, part: EmailMessage) -> str:
        data, kind = _payload(part), part.get_content_type()
        if part.is_attachment() or kind not in ("text/plain", "text/html"):
            return fingerprints.unread(fingerprints.of_file(data), legal(part.get_filename() or ""))
        try:
            text = data.decode(part.get_content_charset() or "utf-8")
        except (LookupError, UnicodeError):
            text = decode_page(data) if kind == "text/html" else decode(data)
        if kind == "text/html":
            return read_page(text, self.label, self._fetch).text
        # Elsewhere a quotation mark is only markup. Here it says that someone else wrote the line.
        text = re.sub(
            r"(?m)(?:^>.*\n?)+", lambda quote: f"[quoted:\n{quote[0].rstrip()}\n]\n", text.replace("\r\n", "\n")
        )
        return legal(text).strip("\n").rstrip()

    def _fetch(self, reference: str) -> bytes | None:
        for part in self.message.walk():
            content_id = str(part.get("Content-ID", "")).strip("<> ")
            if reference and (unquote(reference) == f"cid:{content_id}" or reference == part.get("Content-Location")):
                self.shown.add(id(part))
                return _payload(part)
        return None


def _payload(part: EmailMessage) -> bytes:
    return cast("bytes", part.get_payload(decode=True) or b"")
