"""Works out each element's CSS, in the properties that change what a page says or what stands out on it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import cssselect
import regex
import tinycss2
from lxml import etree

from neardup_udfs.inputs.documents.fingerprints import is_remote
from neardup_udfs.inputs.documents.original import Element, Fetch
from neardup_udfs.inputs.encoding import decode

_MEANINGFUL = regex.compile(r"[\p{L}\p{N}\p{So}\p{Sc}\p{Co}−+]|^-$")
# A site's shared sheet also lays out its menus. These count from there only where one class sets them.
_LAYOUT = {"display", "visibility", "white-space", "list-style", "background-image", "font-family", "opacity"}
_LAYOUT |= {"width", "height", "left", "top", "text-indent", "clip", "overflow"}
_PROPERTIES = _LAYOUT | {"text-decoration", "vertical-align", "content", "color", "background-color", "border"}
_PROPERTIES |= {"font-weight", "font-style", "font-size", "text-transform"}
_SYNONYMS = {
    "text-decoration-line": "text-decoration",
    "list-style-type": "list-style",
    "list-style-image": "background-image",
    "margin-left": "left",
    "max-height": "height",
    "outline": "border",
}
_ONE_CLASS = regex.compile(r"\.[\w-]+\s*")
# A selector that names only kinds of element, or every second row, is a theme's.
_CHOOSES = regex.compile(r"[.#\[]|:(?!root|link|visited|nth-[a-z-]+\(\s*(even|odd|2n))|\b(span|font|div)\s*$")
_ATTRIBUTE = regex.compile(r"attr\(([\w-]+)\)")
_VARIABLE = regex.compile(r"var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)")
_ADDRESS = regex.compile(r"""url\(\s*["']?([^"')]+)""")
_WIDE_SCREEN = regex.compile(r"(\s|only|screen|all|and|\(min-width[^()]*\))*")
_DEEPEST_VARIABLE = 4
_LONGEST_VALUE = 500


@dataclass
class Style:
    values: dict[str, str] = field(default_factory=dict)
    """Added text is under `before` and `after`."""
    themed: set[str] = field(default_factory=set)
    """The properties that a rule gives to every element of the kind."""

    def add(self, values: dict[str, str], is_themed: bool) -> None:
        self.values |= values
        self.themed = self.themed | values.keys() if is_themed else self.themed - values.keys()


class Styles(NamedTuple):
    of: dict[Element, Style]
    known_classes: set[str]
    is_partial: bool
    """The page links to a sheet that is not at hand."""


class _Rule(NamedTuple):
    weight: tuple[int, ...]
    path: str
    values: dict[str, str]
    classes: frozenset[str]
    """Those that a page must have for the rule to apply."""
    is_themed: bool


def styles_of(root: Element, fetch: Fetch) -> Styles:
    rules: list[_Rule] = []
    is_partial = False
    for sheet in root.iter("style", "link"):
        if sheet.get("media") == "print":
            continue
        if sheet.tag == "style":
            rules += _rules(sheet.text or "", is_linked=False)
        elif sheet.get("rel") == "stylesheet":
            data = fetch(address := sheet.get("href", ""))
            rules += _rules(decode(data), is_linked=True) if data else []
            is_partial |= data is None and not (is_remote(address) and "font" in address)
    present = {name for names in root.xpath("//@class") for name in names.split()}
    rules = sorted((rule for rule in rules if rule.classes <= present), key=lambda rule: rule.weight)
    styles: dict[Element, Style] = defaultdict(Style)
    for is_important in (False, True):
        for rule in (rule for rule in rules if rule.weight[0] == is_important):
            for element in _selector(rule.path)(root):
                styles[element].add(rule.values, rule.is_themed)
        for element in root.xpath("//*[@style]"):
            styles[element].add(_inline(element.get("style"))[is_important], False)
    for element, style in styles.items():
        for name, value in style.values.items():
            if "var(" in value and not name.startswith("--"):
                style.values[name] = _resolved(value, element, styles)
    return Styles(dict(styles), {name for rule in rules for name in rule.classes}, is_partial)


def added_text(content: str, element: Element) -> str:
    return _ATTRIBUTE.sub(lambda found: element.get(found[1], ""), content)


def _resolved(value: str, element: Element, styles: dict[Element, Style]) -> str:
    owners = [styles[owner].values for owner in (element, *element.iterancestors()) if owner in styles]

    def looked_up(found: regex.Match[str]) -> str:
        return next((values[found[1]] for values in owners if found[1] in values), found[2] or found[0]).strip()

    for _ in range(_DEEPEST_VARIABLE):
        value = _VARIABLE.sub(looked_up, value[:_LONGEST_VALUE])
    return value


@lru_cache(maxsize=4096)
def _selector(path: str) -> Any:
    try:
        return etree.XPath(path)
    except (etree.XPathError, ValueError):
        return lambda root: []


@lru_cache(maxsize=32)
def _rules(sheet: str, is_linked: bool) -> list[_Rule]:
    rules = []
    for rule in _screen_rules(tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True)):
        for is_important, values in enumerate(_values(rule.content)):
            for selector in regex.split(r",(?![^(\[]*[)\]])", tinycss2.serialize(rule.prelude)) if values else ():
                is_layout = not is_linked or _ONE_CLASS.fullmatch(selector.strip())
                kept = {name: value for name, value in values.items() if is_layout or name not in _LAYOUT}
                rules += _rule(selector, kept, is_important) if kept else []
    return rules


def _rule(written: str, values: dict[str, str], is_important: int) -> list[_Rule]:
    try:
        [selector] = cssselect.parse(written)
        place, path = selector.pseudo_element, cssselect.HTMLTranslator().selector_to_xpath(selector)
    except (cssselect.SelectorError, ValueError):
        return []
    if place in ("before", "after") and _MEANINGFUL.search(values.get("content", "")):
        values = {str(place): values["content"]}
    elif place in ("before", "after", "marker"):
        # A dot or an icon beside the text says something by its colour or its picture.
        drawn = [values[name] for name in ("color", "background-color", "background-image") if name in values]
        values = {"sign": " ".join(drawn)} if drawn else {}
    elif place is not None:
        return []
    if not values or regex.search(r"\w:\w", regex.sub("'[^']*'", "", path)):
        return []
    classes = frozenset(regex.findall(r"\.([\w-]+)(?![\w\\-])", regex.sub(r"[(\[].*[)\]]|\\.", "\\\\", written)))
    is_themed = not _CHOOSES.search(regex.sub("::?(before|after|marker)", "", written))
    return [_Rule((is_important, *selector.specificity()), path, values, classes, is_themed)]


def _screen_rules(rules: list[Any]) -> Iterator[Any]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.content:
            is_wide = _WIDE_SCREEN.fullmatch(tinycss2.serialize(rule.prelude))
            if rule.lower_at_keyword == "layer" or (rule.lower_at_keyword == "media" and is_wide):
                yield from _screen_rules(tinycss2.parse_rule_list(rule.content))


@lru_cache(maxsize=1024)
def _inline(declarations: str) -> tuple[dict[str, str], dict[str, str]]:
    return _values(declarations)


def _values(declarations: Any) -> tuple[dict[str, str], dict[str, str]]:
    """Those that are not `!important`, and those that are."""
    values: tuple[dict[str, str], dict[str, str]] = {}, {}
    for declaration in tinycss2.parse_blocks_contents(declarations):
        if declaration.type == "declaration":
            name = _SYNONYMS.get(declaration.lower_name, declaration.lower_name)
            values[declaration.important].update(_longhand(name, declaration.value))
    return values


def _longhand(name: str, tokens: list[Any]) -> dict[str, str]:
    if name not in _PROPERTIES and name not in ("background", "font") and not name.startswith("--"):
        return {}
    text = tinycss2.serialize(tokens).strip()
    picture = {"background-image": address[1]} if (address := _ADDRESS.search(text)) else {}
    match name:
        case "content":
            return {name: "".join(map(_content, tokens))} | picture
        case "font-family":
            return {name: text} if regex.match(r"(?i)\W*(symbol|w(ing|eb)dings)", text) else {}
        case "background" | "background-image":
            return picture or ({"background-color": text.lower()} if name == "background" or "(" in text else {})
        case "font":
            size = regex.search(r"[\d.]+(?:px|pt|r?em|%)", text)
            weight = regex.search(r"(?i)\b(bold|[1-9]00(?= ))\b", text)
            shorthand = {"font-weight": weight[0].lower() if weight else "normal", "font-style": text.lower()}
            return shorthand | {"font-size": size[0]} if size else {}
    return {name: text.lower()} | picture


def _content(token: Any) -> str:
    is_attribute = token.type == "function" and token.lower_name == "attr"
    return token.serialize() if is_attribute else token.value if token.type == "string" else ""
