"""Turns HTML into the text that a reader sees, without navigation and struck-out words."""

import codecs
import re
from collections.abc import Mapping

from lxml import etree

from neardup_udfs.inputs import limits
from neardup_udfs.inputs.encoding import decode

_UNSEEN = {"script", "style", "template", "noscript", "iframe", "nav", "del", "s", "strike"}
_BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|details|d[dlt]|div|fieldset|figcaption|figure|footer|form"
    "|h[1-6r]|header|legend|li|main|nav|[ou]l|option|p|pre|section|summary|table|tr"
)
_CHARSET = re.compile(rb"""<(?:meta|\?xml)[^<>]*?(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_SPACE = re.compile(r"[\t\r\n\f]")


def read_html(data: bytes, label: str) -> tuple[str, str]:
    """The title and the text."""
    page = _Page(label)
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True, no_network=True)
    text = decode(data, _declared_encoding(data))
    if text.strip():
        etree.fromstring(text.encode(), parser)
    return "".join(page.title).strip() or page.heading, "\n\n".join(page.paragraphs)


def _declared_encoding(data: bytes) -> str | None:
    declared = _CHARSET.search(data[:4096])
    try:
        name = codecs.lookup(declared[1].decode()).name if declared else "utf"
        b"a".decode(name, "ignore")
    except (LookupError, UnicodeError):
        return None
    # Browsers read Latin-1 as Windows-1252. A page that claims Unicode is only asked once it has proved not to be.
    return "cp1252" if name in ("iso8859-1", "ascii") else None if name.startswith("utf") else name


class _Page:
    """Receives the parser's events, so no tree is built."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.title: list[str] = []
        self.heading = ""
        self.paragraphs: list[str] = []
        self._pending: list[str] = []
        self._modes = ["text"]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._modes) > limits.HTML_NESTING:
            raise limits.too_deep(self.label, limits.HTML_NESTING)
        mode = self._modes[-1]
        if _BLOCK.fullmatch(tag):
            self._end_paragraph()
        elif tag == "br":
            self._pending.append("\n")
        elif tag in ("td", "th"):
            self._pending.append("\t")
        elif tag == "sup" and self._pending and self._pending[-1][-1:].isdigit():
            self._pending.append("^")
        elif tag == "input" and mode == "text" and attributes.get("type") in ("checkbox", "radio"):
            self._pending.append("[x] " if "checked" in attributes else "[ ] ")
        is_furniture = attributes.get("role") == "navigation" or attributes.get("class") == "headerlink"
        if mode == "unseen" or tag in _UNSEEN or is_furniture:
            mode = "unseen"
        elif tag == "title":
            mode = "unseen" if self.title or mode == "svg" else "title"
        elif tag in ("pre", "svg"):
            mode = tag
        self._modes.append(mode)

    def end(self, tag: str) -> None:
        if _BLOCK.fullmatch(tag):
            paragraph = self._end_paragraph()
            if tag == "h1" and not self.heading:
                self.heading = paragraph
        if len(self._modes) > 1:
            self._modes.pop()

    def data(self, text: str) -> None:
        mode = self._modes[-1]
        if mode == "title":
            self.title.append(text)
        elif mode != "unseen":
            self._pending.append(text if mode == "pre" else _SPACE.sub(" ", text))

    def close(self) -> None:
        self._end_paragraph()

    def _end_paragraph(self) -> str:
        text = "".join(self._pending)
        self._pending.clear()
        if self._modes[-1] == "pre":
            text = text.replace("\r\n", "\n").strip("\n").rstrip()
        else:
            text = re.sub(r"  +", " ", text).strip()
            for mark in "\t\n":
                text = text.replace(f" {mark}", mark).replace(f"{mark} ", mark)
        if text:
            self.paragraphs.append(text)
        return text
