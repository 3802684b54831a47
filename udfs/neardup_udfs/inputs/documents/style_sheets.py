"""Applies the few CSS properties that change what a page says: struck, raised, lowered, hidden and added text."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import cssselect
import regex
import tinycss2
from lxml import etree

from neardup_udfs.inputs.documents.original import Element, Fetch
from neardup_udfs.inputs.encoding import decode

_MEANINGFUL = regex.compile(r"[\p{L}\p{N}\p{So}\p{Sc}\p{Co}−+]|^-$")
_PROPERTIES = {
    "text-decoration": "text-decoration",
    "text-decoration-line": "text-decoration",
    "vertical-align": "vertical-align",
    "display": "display",
    "visibility": "visibility",
    "white-space": "white-space",
    "list-style": "list-style",
    "list-style-type": "list-style",
    "background": "background",
    "background-image": "background",
    "content": "content",
    "font-family": "font-family",
}
# A site's shared sheet also lays out its menus. Its other properties count only where one class sets them.
_FROM_LINKED_SHEETS = {"text-decoration", "vertical-align", "content"}
_ONE_CLASS = regex.compile(r"\.[\w-]+\s*")
_ATTRIBUTE = regex.compile(r"attr\(([\w-]+)\)")


class _Rule(NamedTuple):
    specificity: tuple[int, int, int]
    select: etree.XPath
    values: dict[str, str]


def styles_of(root: Element, fetch: Fetch) -> dict[Element, dict[str, str]]:
    """Each styled element's properties. Added text is under `before` and `after`."""
    rules: list[_Rule] = []
    for sheet in root.iter("style", "link"):
        if sheet.get("media") == "print":
            continue
        if sheet.tag == "style":
            rules += _rules(sheet.text or "", is_linked=False)
        elif sheet.get("rel") == "stylesheet" and (data := fetch(sheet.get("href", ""))):
            rules += _rules(decode(data), is_linked=True)
    styles: dict[Element, dict[str, str]] = defaultdict(dict)
    for rule in sorted(rules, key=lambda rule: rule.specificity):
        for element in rule.select(root):
            styles[element] |= rule.values
    for element in root.xpath("//*[@style]"):
        styles[element] |= _values(element.get("style"))
    return styles


@lru_cache(maxsize=32)
def _rules(sheet: str, is_linked: bool) -> list[_Rule]:
    rules = []
    for rule in _screen_rules(tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True)):
        values = _values(rule.content)
        if is_linked and not _ONE_CLASS.fullmatch(tinycss2.serialize(rule.prelude)):
            values = {name: value for name, value in values.items() if name in _FROM_LINKED_SHEETS}
        try:
            for selector in cssselect.parse(tinycss2.serialize(rule.prelude)) if values else ():
                place = selector.pseudo_element
                if place is None or (place in ("before", "after") and _MEANINGFUL.search(values.get("content", ""))):
                    select = etree.XPath(cssselect.HTMLTranslator().selector_to_xpath(selector))
                    rules.append(
                        _Rule(selector.specificity(), select, {str(place): values["content"]} if place else values)
                    )
        except (cssselect.SelectorError, etree.XPathError, ValueError):
            continue
    return [rule for rule in rules if not regex.search(r"\w:\w", regex.sub("'[^']*'", "", rule.select.path))]


def added_text(content: str, element: Element) -> str:
    return _ATTRIBUTE.sub(lambda found: element.get(found[1], ""), content)


def _content(token: Any) -> str:
    is_attribute = token.type == "function" and token.lower_name == "attr"
    return token.serialize() if is_attribute else token.value if token.type == "string" else ""


def _screen_rules(rules: list[Any]) -> Iterator[Any]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.content:
            is_media = rule.lower_at_keyword == "media"
            if rule.lower_at_keyword == "layer" or (
                is_media and tinycss2.serialize(rule.prelude).strip() in ("screen", "all")
            ):
                yield from _screen_rules(tinycss2.parse_rule_list(rule.content))


def _values(declarations: Any) -> dict[str, str]:
    values = {}
    for declaration in tinycss2.parse_blocks_contents(declarations):
        if declaration.type == "declaration" and (name := _PROPERTIES.get(declaration.lower_name)):
            if name == "content":
                values[name] = "".join(map(_content, declaration.value))
            elif name == "font-family":
                family = tinycss2.serialize(declaration.value).strip()
                values |= {name: family} if regex.match(r"(?i)\W*(symbol|w(ing|eb)dings)", family) else {}
            elif name == "background":
                address = regex.search(r"""url\(\s*["']?([^"')]+)""", tinycss2.serialize(declaration.value))
                values |= {name: address[1]} if address else {}
            else:
                values[name] = tinycss2.serialize(declaration.value).strip().lower()
    return values
