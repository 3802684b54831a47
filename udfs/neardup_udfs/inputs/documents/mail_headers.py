"""Reads a mail's headers as mail programs really write them. What does not parse stays as written."""

import email.policy
import email.utils
from contextlib import suppress
from datetime import UTC
from email.message import Message

from neardup_udfs.inputs.documents.tree import legal
from neardup_udfs.inputs.encoding import decode

_parsed = email.policy.default.header_factory


def header(message: Message, name: str) -> str:
    """All the values of a header, on one line."""
    # Bytes that no encoded word holds are most often in the charset of the body.
    charset = next((found for found in message.get_charsets() if found not in (None, "us-ascii", "utf-8")), None)
    values = (str(value) for key, value in message.raw_items() if key.strip().lower() == name.lower())
    return legal(", ".join(_value(name, " ".join(_decoded(value, charset).split())) for value in values))


def _decoded(value: str, charset: str | None) -> str:
    data = value.encode("utf-8", "surrogateescape")
    if not data.isascii():
        with suppress(LookupError):
            return decode(data, charset)
    return value if data.isascii() else decode(data)


def _value(name: str, written: str) -> str:
    if name == "Date":
        with suppress(ValueError, OverflowError):
            moment = email.utils.parsedate_to_datetime(written)
            if moment.tzinfo or written.endswith("-0000"):
                return email.utils.format_datetime(moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC))
        return written
    # The parser drops what follows a fault in a list of addresses, such as Outlook's semicolon.
    for kind, spelling in ((name, written), (name, written.replace(";", ",")), ("Subject", written)):
        with suppress(ValueError, LookupError, AttributeError, TypeError):
            found = _parsed(kind, spelling)
            is_whole = kind == "Subject" or not (found.defects or "(" in written)
            if is_whole and "\ufffd" not in found:
                return str(found)
    return written
