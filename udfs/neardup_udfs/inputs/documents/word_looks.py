"""Puts the formatting of a Word document's runs, paragraphs and cells into the terms of `looks`."""

from neardup_udfs.inputs.documents import colours
from neardup_udfs.inputs.documents.original import Element
from neardup_udfs.inputs.documents.tree import attribute, name_of, whole_number
from neardup_udfs.inputs.documents.tree_looks import THEME_STYLE, styled
from neardup_udfs.inputs.documents.word_styles import Styles, is_on, value_of

_FIELDS = {"b": "bold", "i": "italic", "u": "underlined", "em": "underlined", "bdr": "boxed", "pBdr": "boxed"}
_FIELDS |= {"color": "colour", "shd": "fill", "highlight": "fill", "sz": "size"}
_HIGHLIGHTS = {"yellow": "ffff00", "green": "00ff00", "cyan": "00ffff", "magenta": "ff00ff", "blue": "0000ff"}
_HIGHLIGHTS |= {"red": "ff0000", "black": "000000", "white": "ffffff", "lightGray": "c0c0c0", "darkGray": "808080"}


def with_look(target: Element, source: Element, styles: Styles, *keys: str) -> Element:
    """`source` is a run, a paragraph or a cell, and `keys` name its styles."""
    kind = f"{name_of(source)}Pr"
    properties = styles.properties(source, kind, *keys)
    changes: dict[str, object] = {}
    themed: set[str] = set()
    for name, field in _FIELDS.items():
        if name in properties and (value := _value(name, properties[name])) is not None:
            changes[field] = value
            owner = properties[name].getparent().getparent()
            is_themed = owner is not source and THEME_STYLE.match(value_of(owner, "name", "normal"))
            themed = themed | {field} if is_themed else themed - {field}
    return styled(target, themed, **changes)


def colour_of(element: Element | None, value: str, slot: str) -> str:
    """From the attribute `value`, unless the attribute `slot` names a colour of the theme that is not its ink."""
    named = attribute(element, slot)
    if not named.startswith("accent"):
        return colours.from_office(attribute(element, value))
    shades = (attribute(element, slot.removesuffix("Color") + shade) for shade in ("Tint", "Shade"))
    return colours.from_office(named, *filter(None, shades))


def _value(name: str, element: Element) -> object:
    said = attribute(element, "val")
    match name:
        case "b" | "i":
            return is_on(element)
        case "u" | "em" | "bdr":
            return said not in ("none", "nil") or None
        case "pBdr":
            return value_of(element, "right", "nil") not in ("none", "nil") or None
        case "color":
            return colour_of(element, "val", "themeColor")
        case "shd":
            # A pattern lays its own colour over the fill.
            pattern = colour_of(element, "color", "themeColor") or colours.BLACK if said == "solid" else said
            return colour_of(element, "fill", "themeFill") or None if said in ("", "clear", "nil") else pattern
        case "highlight":
            return colours.from_office(_HIGHLIGHTS.get(said, said)) or None
    return whole_number(said, 0) / 2 or None
