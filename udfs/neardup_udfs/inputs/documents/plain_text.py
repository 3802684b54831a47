"""Reads a .txt file: as written, unless it is plainly the source of a manual."""

import re
from importlib import import_module

from neardup_udfs.inputs.documents.original import Document, Original
from neardup_udfs.inputs.documents.titles import find_title

_SEARCHED = 50_000
_HEADING = re.compile(r"^(?:=+ \S.*|\S.*\n(?:={3,}|-{3,}|\*{3,}))$", re.MULTILINE)
_SIGNS = {
    "restructured_text": re.compile(r"^ *\.\. (?:[\w:-]+::(?: |$)|_[^:\n]+:)|(?<!\w):[a-z:]+:`[^`\n]+`", re.MULTILINE),
    "asciidoc": re.compile(
        r"^\[(?:verse|source|NOTE|TIP|WARNING|\[[\w-]+\])[^\]\n]*\]$|^(?:include|ifn?def|image)::\S*\[.*\]$"
        r"|\b(?:link\w*|xref):[^\s\[]+\[|\bhttps?://[^\s\[]+\[[A-Za-z]|^[^\s.].*::\n\t",
        re.MULTILINE,
    ),
}


def read(original: Original) -> Document:
    text = original.text()
    if markup := _markup(original.label, text[:_SEARCHED]):
        return import_module(f"{__package__}.{markup}").read(original)
    return Document(find_title(text, "text"), text)


def _markup(name: str, head: str) -> str | None:
    """Sphinx publishes sources as .rst.txt. Any other needs a heading, and a construct that prose lacks."""
    if ".rst.txt" in name.lower():
        return "restructured_text"
    count, markup = max((len(sign.findall(head)), markup) for markup, sign in _SIGNS.items())
    return markup if count and _HEADING.search(head) else None
