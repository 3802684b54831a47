"""Carries looks in a tree: a reader styles elements, their text inherits, and the writer asks what stands out."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from lxml import etree

from neardup_udfs.inputs.documents import fingerprints
from neardup_udfs.inputs.documents.looks import Look, Marks, Theme
from neardup_udfs.inputs.documents.original import Element

THEME_STYLE = re.compile(
    r"(normal|standard|default|(sub)?title|heading|caption|\w* ?quot|block text|header|footer|toc|contents|index|list"
    r"|(foot|end)note|annotation|body text|text body|table (heading|contents)|definition term|.*hyperlink|internet link"
    r"|source (code|text)|verbatim|preformatted|\w+tok$)",
    re.IGNORECASE,
)
"""How the name starts of a word processor's style that says what a text is, and leaves its look to a theme."""
QUOTE_STYLE = re.compile(r"(intense |block ?)?quot(e|ations?)|block text", re.IGNORECASE)

_CHANGES = "{neardup}look"
_BY_TAG: dict[str, dict[str, Any]] = {
    **{tag: {"role": tag} for tag in ("h1", "h2", "h3", "h4", "h5", "h6", "th", "dt", "caption", "figcaption")},
    **{tag: {"part": "code"} for tag in ("pre", "code", "kbd", "samp", "tt")},
    **{tag: {"bold": True} for tag in ("b", "strong")},
    **{tag: {"italic": True} for tag in ("i", "em")},
    "a": {"part": "link"},
    "blockquote": {"part": "quote"},
    "u": {"underlined": True},
    "mark": {"fill": "#ffff00"},
    "small": {"scale": 0.8},
    "big": {"scale": 1.2},
}
_PARAGRAPHS = {"p", "li", "td", "div", "pre", "dd", "section", "blockquote"}


def styled(element: Element, themed: Collection[str] = (), **changes: Any) -> Element:
    """Gives an element fields of a `Look`, or a `scale` of the size that it inherits. None leaves one as it is."""
    changes = {field: value for field, value in changes.items() if value is not None}
    if changes or themed:
        element.set(_CHANGES, json.dumps([changes, sorted(themed)]))
    return element


@lru_cache(maxsize=4096)
def _inherited(look: Look, tag: str, own: str | None) -> Look:
    changes, themed = json.loads(own) if own else ({}, [])
    changes = changes if tag in ("small", "big") and "size" in changes else _BY_TAG.get(tag, {}) | changes
    if "scale" in changes:
        changes["size"] = round(changes.get("size", look.size) * changes.pop("scale"), 2)
    themed = (look.themed - changes.keys()) | {field for field in themed if field in changes}
    # Raised and lowered text is smaller by its nature.
    themed |= {"size", "shift"} if tag in ("sup", "sub") or "shift" in look.themed else set()
    return look._replace(**changes, themed=frozenset(themed))


def singled_out(root: Element) -> dict[Element, Marks]:
    """The marks of each element whose own text stands out. An empty cell with a colour of its own gets a text."""
    lengths: Counter[Look] = Counter()
    largest: dict[Element, float] = defaultdict(float)
    found: list[tuple[Element, Look, Element]] = []
    stack = [(Look(), root)]
    for event, element in etree.iterwalk(root, ("start", "end")):
        if event == "end":
            stack.pop()
            continue
        tag, (outer, paragraph) = element.tag, stack[-1]
        look = _inherited(outer, "span" if tag == "a" and not element.get("href") else tag, element.get(_CHANGES))
        stack.append((look, paragraph := element if tag in _PARAGRAPHS or look.role != outer.role else paragraph))
        text = "".join([element.text or "", *(child.tail or "" for child in element)]).strip()
        if tag == "td" and look.fill and not text and not "".join(element.itertext()).strip():
            found.append((element, Look(fill=look.fill, themed=look.themed | {"colour", "size"}), paragraph))
        elif text and tag != "written-text":
            length = len("".join((fingerprints.FINGERPRINT.sub("", text) if "](" in text else text).split()))
            # An icon has a colour, but neither weight nor slant.
            look = look if length else look._replace(themed=look.themed | {"bold", "italic", "size"})
            lengths[look] += length
            largest[paragraph] = max(largest[paragraph], look.size * bool(length))
            found.append((element, look, paragraph))
    theme = Theme(lengths)
    marked = {element: marks for element, look, at in found if (marks := theme.marks(look, largest[at]))}
    for element, look, _ in found:
        is_empty = element.tag == "td" and not "".join(element.itertext()).strip()
        if is_empty and any(opening.startswith("[on ") for opening, _ in marked.pop(element, ())):
            element.text = fingerprints.unread(fingerprints.of_values(look.fill), "shaded")
    return marked
