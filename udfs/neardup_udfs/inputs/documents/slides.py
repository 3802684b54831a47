"""Reads a PowerPoint presentation: each slide's shapes, then its notes and comments."""

from collections.abc import Iterable, Iterator
from typing import Any

from pptx import Presentation
from pptx.exc import PythonPptxError

from neardup_udfs.inputs.documents import fingerprints
from neardup_udfs.inputs.documents.drawings import Part
from neardup_udfs.inputs.documents.equations import linear
from neardup_udfs.inputs.documents.numerals import numeral, style_named
from neardup_udfs.inputs.documents.original import DAMAGED, Document, Element, Original
from neardup_udfs.inputs.documents.slide_looks import fill_of, usual_size, with_look
from neardup_udfs.inputs.documents.symbols import bullet, in_font
from neardup_udfs.inputs.documents.titles import first_heading, from_metadata
from neardup_udfs.inputs.documents.tree import (
    Content,
    aside,
    attribute,
    item,
    name_of,
    node,
    remark_by,
    text_of,
    whole_number,
)
from neardup_udfs.inputs.documents.tree_looks import styled
from neardup_udfs.inputs.documents.writing import write
from neardup_udfs.inputs.notices import UnreadableError

# Places are measured as if every slide were this many points each way.
_SIDE = 480
_SILENT = {"nvGrpSpPr", "grpSpPr", "extLst", "pPr", "endParaRPr"}


def read(original: Original) -> Document:
    with original.package() as handle:
        try:
            presentation = Presentation(handle)
            seen: set[str] = set()
            text = write(node("body", *(_slide(slide, original, seen) for slide in presentation.slides)))
        except (PythonPptxError, AttributeError) as error:
            raise UnreadableError(DAMAGED) from error
        return Document(first_heading(text) or from_metadata(presentation.core_properties.title), text)


def _slide(slide: Any, original: Original, seen: set[str]) -> Element:
    """`seen` holds the layouts and masters that earlier slides have shown."""
    part = Part(slide.part, original)
    root = part.xml()
    shapes = sorted(root.iterfind("{*}cSld/{*}spTree/*"), key=_reading_order)
    content = [_placed(shape, node("div", *_shapes([shape], part)), slide) for shape in shapes]
    content += _arrangement(shapes, slide)
    content += [node("p", part.fingerprint(picture)) for picture in root.iterfind("{*}cSld/{*}bg//{*}blipFill")]
    for template in (slide.slide_layout, slide.slide_layout.slide_master):
        if template.part.partname not in seen:
            seen.add(template.part.partname)
            behind = Part(template.part, original)
            # A placeholder holds only a prompt there, and a shape without words is decoration.
            fixed = behind.xml().iter("{*}sp", "{*}pic")
            fixed = (shape for shape in fixed if _placeholder(shape) is None)
            content += _shapes((shape for shape in fixed if name_of(shape) == "pic" or text_of(shape).strip()), behind)
    for notes in part.related("notesSlide"):
        spoken = (shape for shape in notes.xml().iter("{*}sp", "{*}pic") if _placeholder(shape) != "sldImg")
        content.append(node("div", aside("notes", *_shapes(spoken, notes, has_bullets=False))))
    for comments in part.related("comments"):
        deck = Part(slide.part.package.presentation_part, original)
        lists = (each.xml() for kind in ("commentAuthors", "authors") for each in deck.related(kind))
        names = {person.get("id"): person.get("name", "") for people in lists for person in people}
        content += [
            node("p", remark_by(names.get(words.getparent().get("authorId"), ""), text_of(words)))
            for words in comments.xml().iter("{*}text", "{*}txBody")
        ]
    owners = (each.element for each in (slide, slide.slide_layout, slide.slide_layout.slide_master))
    fills = [fill_of(owner.find("{*}cSld/{*}bg/{*}bgPr")) for owner in owners]
    content = [node("div", aside("hidden", *content))] if root.get("show") in ("0", "false") else content
    fill = next(filter(None, fills), None)
    return styled(node("section", *content), [] if fills[0] else ["fill"], fill=fill)


def _placed(shape: Element, content: Element, slide: Any) -> Element:
    """A shape off the slide is hidden."""
    corner, size = shape.find("*/{*}xfrm/{*}off"), shape.find("*/{*}xfrm/{*}ext")
    if corner is None:
        return content
    left, top = (whole_number(corner.get(axis), 0) for axis in "xy")
    width, height = (whole_number(attribute(size, axis), 0) for axis in ("cx", "cy"))
    deck = slide.part.package.presentation_part.presentation
    if min(left + width, top + height) < 0 or left > (deck.slide_width or left) or top > (deck.slide_height or top):
        return node("div", aside("hidden", content))
    return content


def _arrangement(shapes: list[Element], slide: Any) -> list[Element]:
    """Where the shapes stand that no layout has placed. One box of text says the same anywhere, but a sign does not."""
    free = [shape for shape in shapes if name_of(shape) not in _SILENT and _placeholder(shape) is None]
    if not any(name_of(shape) in ("pic", "grpSp") or len(text_of(shape).strip()) == 1 for shape in free):
        free = free if sum(not _spans_slide(shape, slide) for shape in free) > 1 else []
    deck = slide.part.package.presentation_part.presentation
    scales = {"x": _SIDE / (deck.slide_width or _SIDE), "y": _SIDE / (deck.slide_height or _SIDE)}
    places = [
        whole_number(value, 0) * scales[name[-1]]
        for shape in free
        for point in shape.iterfind(".//{*}xfrm/*")
        for name, value in sorted(point.items())
        if name[-1] in scales
    ]
    return [node("p", fingerprints.places(places))] if places else []


def _spans_slide(shape: Element, slide: Any) -> bool:
    """Such a shape has none beside it, so the order of reading says where it is."""
    width = slide.part.package.presentation_part.presentation.slide_width or 0
    return whole_number(attribute(shape.find(".//{*}xfrm/{*}ext"), "cx"), 0) > 0.6 * width


def _placeholder(shape: Element) -> str | None:
    found = shape.find("*/{*}nvPr/{*}ph")
    return None if found is None else found.get("type", "body")


def _reading_order(shape: Element) -> tuple[bool, int, int]:
    """The title, the placeholders that stand where the layout puts them, then from the top down."""
    corner = shape.find(".//{*}xfrm/{*}off")
    top, left = (whole_number(attribute(corner, axis), -1) for axis in "yx")
    return not _is_title(shape), top, left


def _is_title(shape: Element) -> bool:
    return _placeholder(shape) in ("title", "ctrTitle")


def _shapes(shapes: Iterable[Element], part: Part, has_bullets: bool = True) -> Iterator[Element]:
    for shape in shapes:
        if name_of(shape) not in _SILENT and _placeholder(shape) != "sldNum":
            content = node("div", *_shape(shape, part, has_bullets))
            is_hidden = attribute(shape.find("*/{*}cNvPr"), "hidden") in ("1", "true")
            yield node("div", aside("hidden", content)) if is_hidden else content


def _shape(shape: Element, part: Part, has_bullets: bool) -> Iterator[Content]:
    name, table = name_of(shape), shape.find("{*}graphic/{*}graphicData/{*}tbl")
    if name in ("grpSp", "AlternateContent"):
        yield from _shapes(shape if name == "grpSp" else shape.iterfind("{*}Choice/*"), part)
    elif table is not None:
        yield node("table", *(node("tr", *_cells(row, part)) for row in table.iterfind("{*}tr")))
    elif name != "sp":
        yield part.fingerprint(shape)
    else:
        is_text_box = _placeholder(shape) is not None or shape.find("*/{*}cNvSpPr[@txBox]") is not None
        # Where the shapes of a diagram stand, and which way they point, is what it says.
        if not is_text_box or shape.find(".//{*}blip") is not None:
            yield part.fingerprint(shape)
        paragraphs = _paragraphs(shape, part, has_bullets and _placeholder(shape) == "body")
        yield styled(node("h1" if _is_title(shape) else "div", *paragraphs), fill=fill_of(shape.find("{*}spPr")))
    if target := part.address(attribute(shape.find("*/{*}cNvPr/{*}hlinkClick"), "id")):
        yield node("a", href=target)


def _cells(row: Element, part: Part) -> Iterator[Element]:
    for cell in row.iterfind("{*}tc"):
        if not cell.get("hMerge") and not cell.get("vMerge"):
            spans = {"colspan": cell.get("gridSpan", ""), "rowspan": cell.get("rowSpan", "")}
            yield styled(node("td", *_paragraphs(cell, part, False), **spans), fill=fill_of(cell.find("{*}tcPr")))


def _paragraphs(owner: Element, part: Part, has_bullets: bool) -> Iterator[Element]:
    counts: dict[int, int] = {}
    sizes = usual_size(owner, _placeholder(owner) is not None)
    for paragraph in owner.iterfind("{*}txBody/{*}p"):
        content = [_run(child, part, sizes) for child in paragraph if name_of(child) not in _SILENT]
        level = whole_number(attribute(paragraph.find("{*}pPr"), "lvl"), 0)
        numbering, sign = paragraph.find("{*}pPr/{*}buAutoNum"), paragraph.find("{*}pPr/{*}buChar")
        counts = {at: count for at, count in counts.items() if at < level + (numbering is not None)}
        if numbering is not None and content:
            counts[level] = counts.get(level, 0) + 1
            number = whole_number(numbering.get("startAt"), 1) + counts[level] - 1
            yield item(numeral(number, style_named(numbering.get("type", ""))) + ".", level, *content)
        elif sign is not None or (has_bullets and paragraph.find("{*}pPr/{*}buNone") is None):
            yield item(
                bullet(attribute(sign, "char"), attribute(paragraph.find("{*}pPr/{*}buFont"), "typeface")),
                level,
                *content,
            )
        else:
            yield node("p", *content)


def _run(run: Element, part: Part, sizes: tuple[int, int]) -> Content:
    name, properties = name_of(run), run.find("{*}rPr")
    if name == "br":
        return node("br")
    if name == "m":
        return "".join(map(linear, run))
    if name not in ("r", "fld"):
        return fingerprints.unread(fingerprints.of_element(run))
    text = "" if run.get("type") == "slidenum" else run.findtext("{*}t", "")
    font = run.find("{*}rPr/{*}sym" if "\uf000" <= text[:1] <= "\uf0ff" else "{*}rPr/{*}latin")
    content = with_look(node("span", in_font(text, attribute(font, "typeface"))), run, sizes)
    if (shift := attribute(properties, "baseline", "0")).strip("0%"):
        content = node("sub" if shift.startswith("-") else "sup", content)
    if attribute(properties, "strike", "noStrike") != "noStrike":
        content = node("s", content)
    target = part.address(attribute(run.find("{*}rPr/{*}hlinkClick"), "id"))
    return node("a", content, href=target) if target else content
