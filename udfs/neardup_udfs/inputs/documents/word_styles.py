"""Works out how a Word document shows a paragraph or a run: inherited formatting, and the numbers of list items."""

import re
from collections.abc import Iterator

from neardup_udfs.inputs.documents.numerals import numeral, style_named
from neardup_udfs.inputs.documents.original import Element
from neardup_udfs.inputs.documents.symbols import bullet
from neardup_udfs.inputs.documents.tree import attribute, name_of, whole_number


def value_of(element: Element | None, path: str, default: str = "") -> str:
    """The `val` of a descendant, by a path such as pPr/pStyle."""
    return attribute(None if element is None else element.find("{*}" + path.replace("/", "/{*}")), "val", default)


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


class Styles:
    def __init__(self, parts: list[Element]) -> None:
        self._styles = {attribute(style, "styleId"): style for part in parts for style in part.iterfind("{*}style")}
        sizes = (value_of(part, "docDefaults/rPrDefault/rPr/sz") for part in parts)
        self.default_size = whole_number(next(sizes, ""), 20) / 2
        """In points."""
        defaults = (style for style in self._styles.values() if attribute(style, "default") in ("1", "true"))
        self.default = next((attribute(s, "styleId") for s in defaults if attribute(s, "type") == "paragraph"), "")
        """The style of a paragraph that names none."""

    def names(self, key: str) -> list[str]:
        """Of a style and those it is based on, in lower case."""
        return [value_of(style, "name").lower() for style in self._lineage(key)] or [key.lower()]

    def properties(self, element: Element, kind: str, *keys: str) -> dict[str, Element]:
        """The element's pPr or rPr by name. What it does not set comes from the styles, the first of them first."""
        owners = [element, *(style for key in keys for style in self._lineage(key))]
        return {name_of(found): found for owner in reversed(owners) for found in owner.iterfind(f"{{*}}{kind}/*")}

    def _lineage(self, key: str) -> Iterator[Element]:
        seen = set()
        while key in self._styles and key not in seen:
            seen.add(key)
            yield self._styles[key]
            key = value_of(self._styles[key], "basedOn")


class Numbering:
    def __init__(self, parts: list[Element]) -> None:
        self._lists = {attribute(found, "numId"): found for part in parts for found in part.iterfind("{*}num")}
        self._patterns = {
            attribute(found, "abstractNumId"): found for part in parts for found in part.iterfind("{*}abstractNum")
        }
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next_marker(self, key: str, level: int) -> str:
        """Empty for a paragraph that shows none."""
        definition = self._definition(key, level)
        if definition is None:
            return "" if key in ("", "0") else "-"
        pattern, kind = value_of(definition, "lvlText"), value_of(definition, "numFmt")
        if kind == "bullet":
            font = attribute(definition.find("{*}rPr/{*}rFonts"), "ascii")
            return bullet(pattern, font) if pattern.strip() else ""
        # Lists of one pattern count on together, unless one says that it starts again.
        counts = self._counts.setdefault(value_of(self._lists[key], "abstractNumId"), {})
        restart = value_of(self._override(key, level), "startOverride") if (key, level) not in self._begun else ""
        self._begun.add((key, level))
        counts[level] = whole_number(restart, counts[level] + 1 if level in counts else self._start(key, level))
        for deeper in [other for other in counts if other > level]:
            del counts[deeper]

        def number(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            style = value_of(self._definition(key, at), "numFmt")
            return "" if style == "none" else numeral(counts.get(at, self._start(key, at)), style_named(style))

        return re.sub(r"%([1-9])", number, pattern).strip()

    def _start(self, key: str, level: int) -> int:
        return whole_number(value_of(self._definition(key, level), "start"), 1)

    def _override(self, key: str, level: int) -> Element | None:
        return _at_level(self._lists.get(key), "lvlOverride", level)

    def _definition(self, key: str, level: int) -> Element | None:
        pattern = self._patterns.get(value_of(self._lists.get(key), "abstractNumId"))
        if link := value_of(pattern, "numStyleLink"):
            pattern = next((other for other in self._patterns.values() if value_of(other, "styleLink") == link), None)
        own = _at_level(self._override(key, level), "lvl", level)
        return _at_level(pattern, "lvl", level) if own is None else own


def _at_level(parent: Element | None, name: str, level: int) -> Element | None:
    children = () if parent is None else parent.iterfind(f"{{*}}{name}")
    return next((child for child in children if attribute(child, "ilvl") == str(level)), None)
