"""A record's text carries its fields: each starts a paragraph with its name. Any other text is a record of one field.

So a hash, a label or a page that has the text has the fields too. The macro `field_at` reads the same form.
"""

import re
from collections.abc import Iterable

MARK = "‣"
BETWEEN = "\n\n"
ESCAPE = (f"\n{MARK}", f"\n {MARK}")
"""Keeps a value from starting a field."""
DOI_PREFIX = re.compile(r"(?i)^(https?://(dx\.)?doi\.org/|doi:\s*)")
_START = re.compile(rf"(?:\A|{BETWEEN}){MARK} ([^\n:]+): ")


def heading(name: str) -> str:
    """What stands before a field's value."""
    return f"{MARK} {' '.join(name.replace(':', ' ').split()) or '?'}: "


def join(fields: Iterable[tuple[str, str]]) -> str:
    """The text of a record."""
    return BETWEEN.join(heading(name) + value.replace(*ESCAPE) for name, value in fields)


def split(text: str) -> list[tuple[str, str]]:
    """The names and values in a text, in order. The one field of a plain text has an empty name."""
    if not _START.match(text):
        return [("", text)]
    _, *parts = _START.split(text)
    return list(zip(parts[::2], parts[1::2], strict=True))


def by_name(text: str) -> dict[str, str]:
    """Each name's value. The turns of one speaker in a chat are one value."""
    values: dict[str, list[str]] = {}
    for name, value in split(text):
        values.setdefault(name, []).append(value)
    return {name: BETWEEN.join(parts) for name, parts in values.items()}
