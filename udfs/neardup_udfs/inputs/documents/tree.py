"""Builds and inspects the HTML trees that readers hand to the writer."""

import re
from typing import TypeAlias

from lxml import etree

from neardup_udfs.inputs.documents.original import Element

Content: TypeAlias = str | Element

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def legal(text: str) -> str:
    """A tree cannot hold control characters, so they become their pictures, such as ␛."""
    return _NOT_IN_XML.sub(lambda found: _picture(found[0]), text)


def _picture(character: str) -> str:
    return "\n" if character in "\v\f" else chr(0x2400 + ord(character)) if character < " " else "\ufffd"


def node(tag: str, *content: Content, **attributes: str) -> Element:
    element = etree.Element(tag, {name: legal(value) for name, value in attributes.items()})
    last = None
    for item in content:
        if not isinstance(item, str):
            element.append(last := item)
        elif last is None:
            element.text = (element.text or "") + legal(item)
        else:
            last.tail = (last.tail or "") + legal(item)
    return element


def item(marker: str, level: int, *content: Content) -> Element:
    """A list item whose marker and depth its format has already worked out."""
    return node("li", *content, marker=marker, level=str(level))


def aside(kind: str, *content: Content) -> Element:
    """Text that stands apart from the page, written as `[kind: text]`."""
    return node("aside-text", *content, kind=kind)


def remark_by(author: str, *content: Content) -> Element:
    """A reviewer's comment."""
    return aside(" ".join(["comment", *["by"] * bool(author.strip()), *author.split()]), *content)


def written(text: str) -> Element:
    """A block that is already in its final form."""
    return node("written-text", text)


def comment(text: str) -> Element:
    """A remark in a page's source, written as Markdown writes one."""
    return node("p", f"<!-- {text.replace('-->', '-- >')} -->" if text.strip() else "")


def kept_space(text: str) -> Element:
    """Tabs or spaces that set out a column or an indentation."""
    return node("kept-space", text=text)


def tick(is_ticked: bool) -> str:
    return "☑" if is_ticked else "☐"


def name_of(element: Element) -> str:
    """Without its namespace."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """In whichever namespace."""
    found = () if element is None else element.items()
    return next((value for key, value in found if key.rpartition("}")[2] == name), default)


def text_of(element: Element) -> str:
    return "".join(element.itertext())


def whole_number(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"\s*-?[0-9]{1,9}\s*", text) else default
