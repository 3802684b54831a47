"""Puts the style of a web page's element into the terms of `looks`, and finds the bars and dots that a style draws."""

import re
from functools import lru_cache
from itertools import chain, islice
from typing import Any

import tinycss2
from tinycss2.color4 import parse_color

from neardup_udfs.inputs.documents import colours, fingerprints
from neardup_udfs.inputs.documents.original import Element
from neardup_udfs.inputs.documents.style_sheets import Style, Styles
from neardup_udfs.inputs.documents.tree import text_of, whole_number
from neardup_udfs.inputs.documents.tree_looks import styled

_FIELDS = {"color": "colour", "background-color": "fill", "font-weight": "bold", "font-style": "italic"}
_FIELDS |= {"font-size": "size", "text-decoration": "underlined", "border": "boxed"}
# These tags say it whatever a theme makes of them.
_EMPHASIS = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "u": "underlined", "mark": "fill"}
_LAYOUT_TAGS = {"div", "section", "article", "main", "table", "tbody", "form", "fieldset", "figure", "details"}
_CHOOSABLE = {"span", "td", "tr", "li", "p", "i", "b", "strong", "em", "div"}
_MARGINS = re.compile(r"((site|page|top)[-_]?)?(header|footer|banner|masthead|sidebar)|aside|thead")
_HIGHLIGHTER = re.compile(r"highlight|sourceCode|hljs|chroma|shiki|prettyprint|codehilite|\blang(uage)?-|astro-code")
_TELLING_CLASS = re.compile(
    r"(?<![a-z])(red|green|amber|yellow|orange|danger|success|error|bold|italic|underline|highlight(ed)?|muted|selected"
    r"|chosen|(in)?correct|wrong|disabled|checked|tick|cross|yes|hidden|invisible|d-none|sr-only)(?![a-z])",
    re.IGNORECASE,
)
_PINNED = re.compile(r"(?<![\w-])(left|top)\s*:\s*[1-9]")
_BY_PLACE = re.compile(r"odd|even|first|last")
_POINTS = {"px": 0.75, "pt": 1, "rem": 12, "in": 72, "cm": 28.3, "mm": 2.83, "": 0.75}
_NAMED_SIZES = {"xx-small": 7, "x-small": 7.5, "small": 10, "medium": 12, "large": 14, "x-large": 18, "xx-large": 24}
_FAR_OFF = -700
_THIN = 2
_LABEL_WORDS = 3


def give_look(element: Element, style: Style, styles: Styles) -> None:
    tag, values = element.tag, style.values
    if not values and not element.attrib and tag != "em" and not _MARGINS.fullmatch(tag):
        return
    themed = {_FIELDS[name] for name in style.themed if name in _FIELDS}
    changes = _font(element, values) | _paint(element, values)
    if _EMPHASIS.get(tag) in themed:
        changes.pop(_EMPHASIS[tag], None)
        themed.remove(_EMPHASIS[tag])
    if is_by_kind := "style" not in element.attrib and _is_set_by_kind(element):
        themed |= set(_FIELDS.values())
    if tag in _LAYOUT_TAGS and colours.is_neutral(changes.get("fill", "")):
        themed.add("fill")
    if tag == "span" and _is_highlighted(element):
        themed |= {"colour", "bold", "italic", "underlined", "boxed"}
    elif tag in _CHOOSABLE and "class" in element.attrib and not is_by_kind:
        changes["style"] = _unknown_classes(element, styles) or None
    if any(map(_MARGINS.fullmatch, (tag, element.get("id", ""), *element.get("class", "").split()))):
        changes["role"] = f"{tag} {element.get('id') or element.get('class')}"
    styled(element, themed, **changes)


def is_hidden(element: Element, values: dict[str, str]) -> bool:
    is_closed = "hidden" in element.attrib or (element.tag == "dialog" and "open" not in element.attrib)
    if is_closed or element.tag == "template" or not values:
        return is_closed or element.tag == "template"
    is_flat = any(_points(values.get(side, "auto")) in (0, 0.75) for side in ("width", "height"))
    return (
        values.get("display") == "none"
        or values.get("visibility") in ("hidden", "collapse")
        or (_opacity(values) < 0.05 and element.tag not in ("html", "body"))
        or any((_points(values.get(side, "")) or 0) < _FAR_OFF for side in ("left", "top", "text-indent"))
        or (is_flat and values.get("overflow") == "hidden")
        or bool(re.match(r"rect\(\s*[01](px)?[\s,]+[01](px)?[\s,]", values.get("clip", "")))
    )


def drawn_sign(element: Element, style: Style) -> str:
    """The fingerprint of a bar, a marker or a coloured dot, if the element is one or has one."""
    values = {name: value for name, value in style.values.items() if name not in style.themed}
    if "sign" in values and element.tag in ("li", "td", "span", "i", "p"):
        return fingerprints.unread(fingerprints.of_values(values["sign"]), "icon")
    if _PINNED.search(element.get("style", "")) and len(text_of(element).split()) <= _LABEL_WORDS:
        # A marker on a map or a scale.
        return fingerprints.unread(fingerprints.of_values(sorted(values.items())), "places")
    if element.tag not in ("div", "span", "i", "b", "td", "li") or not (values or "aria-valuenow" in element.attrib):
        return ""
    fill, own = _colour(values.get("background-color", "")), element.get("style", "")
    extent = [values.get(side, "") for side in ("width", "height")]
    amounts = [*re.findall(r"--[\w-]+:\s*([\d.]+%?)\s*(?:;|$)", own), *filter(None, [element.get("aria-valuenow")])]
    is_thin = any(0 < (_points(side) or 0) <= _THIN for side in extent)
    is_share = element.tag != "td" and any(side.endswith("%") and side != "100%" for side in extent)
    if len(element) and not amounts:
        return ""
    if (element.text or "").strip():
        # A label may stand in its bar.
        is_bar = any(extent) and not colours.is_neutral(fill) and len(text_of(element).split()) <= _LABEL_WORDS
    else:
        is_bar = is_share or (bool(fill) and colours.name(fill) != "white" and element.tag != "td" and not is_thin)
    shape = fingerprints.of_values(extent, amounts, colours.name(fill))
    return fingerprints.unread(shape, "bar") if is_bar or amounts else ""


def _font(element: Element, values: dict[str, str]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if (weight := values.get("font-weight", "inherit")) != "inherit":
        changes["bold"] = weight.startswith("bold") or whole_number(weight, 0) >= 600
    if (slant := values.get("font-style", "inherit")) != "inherit":
        changes["italic"] = "italic" in slant or "oblique" in slant
    if "underline" in values.get("text-decoration", ""):
        changes["underlined"] = True
    size = values.get("font-size", "")
    if share := re.fullmatch(r"(\d{0,4}\.?\d{1,9})(em|%)", size):
        changes["scale"] = float(share[1]) / (100 if share[2] == "%" else 1)
    elif size in ("smaller", "larger"):
        changes["scale"] = 0.8 if size == "smaller" else 1.2
    elif element.tag == "font" and (step := element.get("size", "").strip()):
        number = whole_number(step.lstrip("+"), 3) + 3 * (step[0] in "+-")
        changes["size"] = list(_NAMED_SIZES.values())[min(max(number, 1), 6)]
    else:
        changes["size"] = _NAMED_SIZES.get(size, _points(size))
    return changes


def _paint(element: Element, values: dict[str, str]) -> dict[str, Any]:
    ink = values.get("color") or element.get("text" if element.tag == "body" else "color", "")
    changes: dict[str, Any] = {"colour": _colour(ink) or None}
    if fill := _colour(values.get("background-color") or element.get("bgcolor", "")):
        changes["fill"] = fill
    elif "background-image" in values and element.tag in ("html", "body", *_LAYOUT_TAGS):
        changes["fill"] = "a picture"
    if re.fullmatch(r"transparent|rgba\(.*,\s*0\)|#[0-9a-f]{6}00", ink):
        changes["is_hidden"] = True
    if 0.05 <= _opacity(values) < 0.7:
        changes["style"] = "faded"
    border = values.get("border", "")
    if re.search("solid|double|dashed|dotted", border) and not re.search(r"(?<![\d.])0(px)?\s|transparent", border):
        # The cells of a table and the panels of a page are ruled in grey.
        changes["boxed"] = element.tag in ("span", "li", "p", "label") or not colours.is_neutral(_colour(border))
    return changes


def _is_set_by_kind(element: Element) -> bool:
    """A manual's builder styles the parts of a signature, and the box of an admonition, whose title says its kind."""
    if "class" not in element.attrib:
        # The variable part of a sample or a path.
        return element.tag == "em" and not {"samp", "file"}.isdisjoint(element.getparent().get("class", "").split())
    if element.tag in ("em", "strong"):
        return next(element.iterancestors("dt"), None) is not None
    owners = islice(chain([element], element.iterancestors()), 6) if element.tag in ("div", "td", "p") else ()
    return any("admonition" in owner.get("class", "") for owner in owners)


def _is_highlighted(element: Element) -> bool:
    """Whether it is a token of code that a syntax highlighter has coloured."""
    for code in element.iterancestors("pre", "code"):
        owners = [code, *list(code.iterancestors())[:2]]
        return any(_HIGHLIGHTER.search(owner.get("class", "")) for owner in owners)
    return False


def _unknown_classes(element: Element, styles: Styles) -> str:
    """Those with no rule at hand that may single the element out: by their names, or since a sheet is missing."""
    names = set(element.get("class", "").split()) - styles.known_classes
    if not names or next(element.iterancestors("a", "code", "pre", "dt", "h1", "h2", "h3", "h4"), None) is not None:
        return ""
    telling = set(filter(_TELLING_CLASS.search, names)) if element.find(".//pre") is None else set()
    if styles.is_partial and element.tag == "span" and len(words := text_of(element).split()) <= _LABEL_WORDS:
        # Not the brackets or the link of a footnote.
        telling = names if any(word.strip("[]()") for word in words) and element.find(".//a") is None else telling
    elif styles.is_partial and element.tag in ("td", "tr", "li"):
        neighbours = (each for each in (element.getprevious(), element.getnext()) if each is not None)
        telling |= {name for each in neighbours for name in names - set(each.get("class", "").split())}
    return " ".join(sorted(name for name in telling if not _BY_PLACE.search(name)))


@lru_cache(maxsize=1024)
def _colour(value: str) -> str:
    """The colour in a value. One that cannot be worked out, such as a gradient, goes by its spelling."""
    for token in tinycss2.parse_component_value_list(f"#{value}" if re.fullmatch("[0-9A-Fa-f]{6}", value) else value):
        try:
            found = parse_color(token)
            if found is not None and not isinstance(found, str):
                return colours.from_channels(*found.to("srgb")) if found.alpha else ""
        except (NotImplementedError, ValueError, TypeError, OverflowError):
            break
    return " ".join(value.split()) if "(" in value else ""


def _points(length: str) -> float | None:
    found = re.fullmatch(r"(-?\d{0,9}\.?\d{1,9})([a-z]*)", length)
    return float(found[1]) * _POINTS.get(found[2], 12) if found else None


def _opacity(values: dict[str, str]) -> float:
    return float(value) if re.fullmatch(r"\d?\.?\d+", value := values.get("opacity", "")) else 1
