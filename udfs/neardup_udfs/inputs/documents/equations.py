"""Writes MathML and Office equations on one line. A construct with no usual notation is written as `name(parts)`."""

import re

from lxml import etree

from neardup_udfs.inputs.documents.original import Element
from neardup_udfs.inputs.documents.tree import attribute, name_of, text_of

_NOTATION = {
    ("msup", 2): "{}^{{{}}}",
    ("sSup", 2): "{}^{{{}}}",
    ("msub", 2): "{}_{{{}}}",
    ("sSub", 2): "{}_{{{}}}",
    ("msubsup", 3): "{}_{{{}}}^{{{}}}",
    ("sSubSup", 3): "{}_{{{}}}^{{{}}}",
    ("mfrac", 2): "({})/({})",
    ("f", 2): "({})/({})",
    ("mroot", 2): "^{{{1}}}√({0})",
    ("rad", 2): "^{{{}}}√({})",
    ("d", 1): "({})",
}
_TOKENS = {"mi", "mn", "mo", "ms", "mtext", "t"}
_SEQUENCES = {
    "math",
    "mrow",
    "mstyle",
    "mpadded",
    "mtd",
    "semantics",
    "oMath",
    "oMathPara",
    "r",
    "ins",
    "func",
    "fName",
}
_SEQUENCES |= {"e", "num", "den", "sup", "sub", "deg", "lim"}
_UNSEEN = {"annotation", "annotation-xml", "mspace", "bookmarkStart", "bookmarkEnd"}
# The properties that change what an equation says, each with its usual value.
_SIGNS = {"chr": None, "begChr": "(", "endChr": ")", "sepChr": "|", "type": "bar", "pos": None}


def linear(element: Element) -> str:
    text = _plain(element)
    variant = element.get("mathvariant") or attribute(element.find("{*}rPr/{*}scr"), "val")
    text = f"{variant}({text})" if variant not in ("", "normal", "italic", "roman") else text
    return text if element.find("{*}rPr/{*}strike") is None else f"~~{text}~~"


def _plain(element: Element) -> str:
    name = _name(element)
    if name in _TOKENS:
        return text_of(element).strip()
    children = [child for child in element.iterchildren(etree.Element) if _name(child) not in _UNSEEN]
    parts = [linear(child) for child in children if not _name(child).endswith("Pr")]
    own = "".join([element.text or "", *(child.tail or "" for child in element)]).strip()
    if name in _SEQUENCES:
        return own + "".join(parts)
    if name == "msqrt":
        return f"√({own}{''.join(parts)})"
    properties = [(_name(sign), attribute(sign, "val")) for sign in element.iterfind(f"{{*}}{name}Pr/*")]
    signs = [f"{key} {value}" for key, value in properties if value != _SIGNS.get(key, value)]
    signs += [element.get(key) for key in ("open", "close", "notation", "linethickness") if element.get(key)]
    signs = [sign for sign in (*signs, own) if sign]
    if (
        name.lower().endswith(("sup", "sub"))
        and parts
        and re.search(r"[-+−/]|\D\w", parts[0])
        and _name(children[0]) == "mrow"
    ):
        parts[0] = f"({parts[0]})"
    if (name, len(parts)) in _NOTATION and not signs:
        return _NOTATION[name, len(parts)].format(*parts).replace("^{}", "")
    return f"{name}({', '.join([*signs, *parts])})"


def _name(element: Element) -> str:
    return name_of(element).rpartition(":")[2]
