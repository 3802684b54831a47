"""Reads OpenDocument text. An element that is not known here gives its words, or else a fingerprint."""

import re
import zipfile
from collections.abc import Iterator

from neardup_udfs.inputs import limits
from neardup_udfs.inputs.documents import colours, fingerprints
from neardup_udfs.inputs.documents.equations import linear
from neardup_udfs.inputs.documents.neighbours import within
from neardup_udfs.inputs.documents.numerals import numeral
from neardup_udfs.inputs.documents.original import Document, Element, Original
from neardup_udfs.inputs.documents.symbols import bullet, in_font
from neardup_udfs.inputs.documents.titles import first_heading, from_metadata
from neardup_udfs.inputs.documents.tree import (
    Content,
    aside,
    attribute,
    item,
    kept_space,
    name_of,
    node,
    remark_by,
    text_of,
    tick,
    whole_number,
    written,
)
from neardup_udfs.inputs.documents.tree_looks import QUOTE_STYLE, THEME_STYLE, styled
from neardup_udfs.inputs.documents.writing import write

_SILENT = re.compile(
    r".*-(decls|start|end|source)|(reference|toc|.*index)-mark|bookmark|forms|tracked-changes|soft-page-break"
    r"|page-(number|count)|number|covered-table-cell|table-column.*|note-citation|title|desc"
)
_PLAIN = {"span", "section", "meta", "text-box", "list-header", "table-header-rows", "table-rows", "table-row-group"}
_CODE_STYLE = re.compile(r"Preformatted|Source_20_(Text|Code)|Teletype")
_POINTS = {"cm": 28.35, "mm": 2.835, "in": 72, "pt": 1}
# A repeat count may ask for a million empty cells.
_MOST_REPEATS = 64


def read(original: Original) -> Document:
    with original.archive() as archive:
        text = write(_Reader(archive, original).document())
        meta = original.xml(archive.read("meta.xml")) if "meta.xml" in archive.namelist() else node("meta")
    return Document(first_heading(text) or from_metadata(meta.findtext(".//{*}title")), text)


class _Reader:
    def __init__(self, archive: zipfile.ZipFile, original: Original) -> None:
        self.archive, self.original = archive, original
        self.fetch = within(archive, "content.xml")
        self.content = original.xml(archive.read("content.xml"))
        self.common = original.xml(self.fetch("styles.xml") or b"<none/>")
        self.styles = self._styles(self.common, self.content)
        self.by_id = {attribute(found, "id"): found for found in self.content.iterfind(".//{*}forms//*")}
        self.by_id |= {attribute(found, "id"): found for found in self.content.iter("{*}changed-region")}
        self.notes: list[Element] = []
        self.counts: dict[tuple[str, int], int] = {}

    def document(self) -> Element:
        body = [piece for text in self.content.iterfind("{*}body/*") for piece in self._children(text)]
        # The two parts name their automatic styles alike.
        self.styles = self._styles(self.common)
        return node("body", *self._margins("header"), *body, node("ol", *self.notes), *self._margins("footer"))

    @staticmethod
    def _styles(*parts: Element) -> dict[str, Element]:
        return {attribute(style, "name"): style for part in parts for style in part.iter("{*}style", "{*}list-style")}

    def _margins(self, kind: str) -> list[Element]:
        margins = (found for found in self.common.iterfind(".//{*}master-page/*") if name_of(found).startswith(kind))
        return [written(text) for text in dict.fromkeys(write(node("div", *self._children(each))) for each in margins)]

    def _children(self, element: Element) -> list[Content]:
        content: list[Content] = [re.sub(r"\s*\n\s*", " ", element.text or "")]
        for child in element:
            new = self._element(child)
            before = content[-2] if len(content) > 1 and not str(content[-1]).strip() else ""
            if (
                not isinstance(before, str)
                and before.tag == "pre"
                and getattr(new[0] if new else "", "tag", "") == "pre"
            ):
                before.append(node("span", "\n", *new))
            else:
                content += [*new, re.sub(r"\s*\n\s*", " ", child.tail or "")]
        return content

    def _element(self, element: Element) -> list[Content]:
        match name := name_of(element):
            case "p" | "h":
                return [self._paragraph(element)]
            case "span":
                return self._styled(element)
            case "s":
                spaces = " " * min(whole_number(attribute(element, "c"), 1), limits.COLUMNS)
                is_indentation = element.getprevious() is None and not element.getparent().text and len(spaces) > 1
                return [kept_space(spaces) if is_indentation else spaces]
            case "tab":
                return [kept_space("\t")]
            case "line-break":
                return [node("br")]
            case "a":
                return [node("a", *self._children(element), href=attribute(element, "href"))]
            case "list":
                return [node("ul", *self._items(element))]
            case "table":
                return [node("table", *self._children(element))]
            case "table-row" | "table-cell":
                return list(self._table_part(element))
            case "note":
                self.notes.append(
                    node("li", *(p for body in element.iterfind("{*}note-body") for p in self._children(body)))
                )
                return [node("sup", str(len(self.notes)))]
            case "annotation":
                said = (child for child in element if name_of(child) in ("p", "list"))
                content = [piece for child in said for piece in self._element(child)]
                return [remark_by(element.findtext("{*}creator", ""), *content)]
            case "bibliography-mark":
                # It shows a label, and holds the work that it cites.
                work = (value for key, value in sorted(element.items()) if not key.endswith(("identifier", "-type")))
                return [*self._children(element), aside("cites", ", ".join(work))]
            case "change" | "change-start":
                region = self.by_id.get(attribute(element, "change-id"), node("none"))
                return [node("s", " ".join(map(text_of, region.iterfind("{*}deletion/{*}p"))))]
            case "hidden-text":
                return [aside("hidden", attribute(element, "string-value") or text_of(element))]
            case "control":
                return [_control(self.by_id.get(attribute(element, "control"), element))]
            case "frame":
                offsets = (re.fullmatch(r"(-?\d{0,9}\.?\d+)(cm|mm|in|pt)", attribute(element, axis)) for axis in "xy")
                points = [float(found[1]) * _POINTS[found[2]] for found in offsets if found]
                is_placed = points and attribute(element, "anchor-type") != "as-char"
                return [*self._frame(element), fingerprints.places(points) if is_placed else ""]
        if _SILENT.fullmatch(name) and not (name == "title" and ":text:" in str(element.tag)):
            return []
        is_drawn = ":drawing:" in str(element.tag) and name not in _PLAIN
        if is_drawn or not (name in _PLAIN or len(element) or element.text):
            words = [self._paragraph(paragraph) for paragraph in element.iterfind(".//{*}p")]
            pictures = [self._file(picture) for picture in element.iter("{*}image")]
            return [fingerprints.unread(fingerprints.of_values(fingerprints.of_element(element), pictures)), *words]
        content = self._children(element)
        return [aside("hidden", *content)] if attribute(element, "display") == "none" else content

    def _lineage(self, element: Element) -> list[str]:
        names = [attribute(element, "style-name")]
        while (parent := attribute(self.styles.get(names[-1]), "parent-style-name")) and parent not in names:
            names.append(parent)
        return names

    def _styled(self, element: Element) -> list[Content]:
        names = self._lineage(element)
        found = [p for name in names if name in self.styles for p in self.styles[name].iterfind("{*}text-properties")]

        def value(name: str) -> str:
            return next(filter(None, (attribute(properties, name) for properties in found)), "")

        content = [
            in_font(piece, value("font-name")) if isinstance(piece, str) else piece for piece in self._children(element)
        ]
        position = (value("text-position").split() or ["0"])[0]
        marks = {
            "code": name_of(element) == "span" and any(map(_CODE_STYLE.match, names)),
            "sub" if position.startswith(("sub", "-")) else "sup": position.strip("0%.") != "",
            "s": value("text-line-through-style") not in ("", "none"),
        }
        content = [self._with_look(node("span", *content), element)]
        for tag in (tag for tag, applies in marks.items() if applies):
            content = [node(tag, *content)]
        return [aside("hidden", *content)] if value("display") == "none" else content

    def _with_look(self, target: Element, element: Element) -> Element:
        changes: dict[str, object] = {}
        themed: set[str] = set()
        for name in reversed(self._lineage(element)):
            style = self.styles.get(name, node("none"))
            own = _look({key.rpartition("}")[2]: value for properties in style for key, value in properties.items()})
            changes |= own
            is_themed = THEME_STYLE.match(name.replace("_20_", " "))
            themed = themed | own.keys() if is_themed else themed - own.keys()
        return styled(target, themed | {"size"} if "scale" in themed else themed, **changes)

    def _paragraph(self, paragraph: Element) -> Element:
        names = self._lineage(paragraph)
        if name_of(paragraph) == "h" or "Title" in names:
            tag = f"h{min(max(whole_number(attribute(paragraph, 'outline-level'), 1), 1), 6)}"
        elif any(QUOTE_STYLE.fullmatch(name.replace("_20_", " ")) for name in names):
            tag = "blockquote"
        else:
            tag = "pre" if any(map(_CODE_STYLE.match, names)) else "p"
        return node(tag, *self._styled(paragraph))

    def _items(self, listing: Element) -> Iterator[Element]:
        lists = [listing, *listing.iterancestors("{*}list")]
        name = next(filter(None, (attribute(each, "style-name") for each in lists)), "")
        levels = self.styles.get(name, ())
        style = next((level for level in levels if attribute(level, "level") == str(len(lists))), None)
        key = name, len(lists)
        if attribute(listing, "continue-numbering") != "true" and not attribute(listing, "continue-list"):
            self.counts.pop(key, None)
        for entry in listing:
            marker = bullet(attribute(style, "bullet-char"), "")
            if attribute(style, "num-format") and name_of(entry) == "list-item":
                following = (
                    self.counts[key] + 1 if key in self.counts else whole_number(attribute(style, "start-value"), 1)
                )
                self.counts[key] = whole_number(attribute(entry, "start-value"), following)
                number = numeral(self.counts[key], attribute(style, "num-format"))
                marker = attribute(style, "num-prefix") + number + attribute(style, "num-suffix", ".")
            yield item(marker, 0, *self._children(entry))

    def _table_part(self, element: Element) -> Iterator[Element]:
        tag, along = ("tr", "rows") if name_of(element) == "table-row" else ("td", "columns")
        spans = {
            "colspan": attribute(element, "number-columns-spanned"),
            "rowspan": attribute(element, "number-rows-spanned"),
        }
        repeats = whole_number(attribute(element, f"number-{along}-repeated"), 1)
        is_nested = element.find(".//{*}table") is not None
        shown = 1 if is_nested else min(max(repeats, 1), _MOST_REPEATS)
        for _ in range(shown):
            yield self._with_look(node(tag, *self._children(element), **spans), element)
        if repeats > shown:
            yield node(tag, aside("repeated", str(repeats)))

    def _frame(self, frame: Element) -> list[Content]:
        """Its children are forms of one thing, the best first."""
        shown = next((child for child in frame if name_of(child) not in ("title", "desc")), frame)
        if name_of(shown) == "text-box":
            return [node("div", *self._children(shown))]
        inner = self.fetch(attribute(shown, "href").rstrip("/") + "/content.xml")
        root = shown.find("{*}math") if inner is None else self.original.xml(inner)
        if root is not None and name_of(root) == "math":
            return [linear(root)]
        alt = frame.findtext("{*}desc") or frame.findtext("{*}title") or ""
        return [fingerprints.unread(self._file(shown) if root is None else fingerprints.of_element(root), alt)]

    def _file(self, element: Element) -> str:
        if address := attribute(element, "href"):
            return fingerprints.of_reference(address, lambda name: self.fetch(name) or self.original.fetch(name))
        return fingerprints.of_element(element)


def _look(said: dict[str, str]) -> dict[str, object]:
    """From the attributes of a style's properties."""
    size = re.fullmatch(r"(\d{1,4}(?:\.\d+)?)(pt|%)", said.get("font-size", ""))
    found = {
        "bold": said.get("font-weight") and said["font-weight"] in ("bold", "600", "700", "800", "900"),
        "italic": said.get("font-style") and said["font-style"] != "normal",
        "underlined": said.get("text-underline-style") and said["text-underline-style"] != "none",
        "colour": colours.from_office(said.get("color", "")) or None,
        "fill": colours.from_office(said.get("background-color", "")) or None,
        "size": float(size[1]) if size and size[2] == "pt" else None,
        "scale": float(size[1]) / 100 if size and size[2] == "%" else None,
        "is_hidden": said.get("opacity") == "0%" or None,
    }
    return {field: value for field, value in found.items() if value not in (None, "")}


def _control(control: Element) -> str:
    label = attribute(control, "label")
    if name_of(control) in ("checkbox", "radio"):
        states = (attribute(control, name) for name in ("current-state", "current-selected", "state", "selected"))
        return f" {tick(next(filter(None, states), '') in ('checked', 'true'))} {label} "
    options = [
        f"{tick(attribute(option, 'current-selected') == 'true')} {attribute(option, 'label')}"
        for option in control.iterfind("{*}option")
    ]
    value = attribute(control, "current-value") or attribute(control, "value") or text_of(control).strip()
    shown = " ".join(filter(None, (label, value, *options)))
    return f" {shown} " if shown else fingerprints.unread(fingerprints.of_element(control))
