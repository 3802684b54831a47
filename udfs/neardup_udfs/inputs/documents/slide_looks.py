"""Puts the formatting of a slide and its parts into the terms of `looks`. What it inherits is the theme's."""

from collections import Counter

from neardup_udfs.inputs.documents import colours
from neardup_udfs.inputs.documents.original import Element
from neardup_udfs.inputs.documents.tree import attribute, name_of, text_of, whole_number
from neardup_udfs.inputs.documents.tree_looks import styled

# In hundredths of a point: what text has that states no size, in a text box and in a placeholder.
_BOX_SIZE, _PLACEHOLDER_SIZE = 1800, 2800
_UNREADABLE_SIZE = 250


def fill_of(properties: Element | None) -> str | None:
    for fill in () if properties is None else properties:
        if name_of(fill) == "solidFill" and (colour := _colour(fill)):
            return colour
        if name_of(fill) in ("gradFill", "blipFill", "pattFill"):
            return " to ".join(filter(None, map(_colour, fill.iter("{*}gs", "{*}fgClr")))) or "a picture"
    return None


def usual_size(owner: Element, is_placeholder: bool) -> tuple[int, int]:
    """Of the text in a shape: where a run states none, and the commonest. Each shape has a size of its own."""
    unstated = _PLACEHOLDER_SIZE if is_placeholder else _BOX_SIZE
    lengths: Counter[int] = Counter()
    for run in owner.iter("{*}r"):
        lengths[whole_number(attribute(run.find("{*}rPr"), "sz"), unstated)] += len(text_of(run))
    return unstated, max(max(lengths, key=lengths.__getitem__, default=unstated), 1)


def with_look(target: Element, run: Element, sizes: tuple[int, int]) -> Element:
    # A paragraph may hold the formatting of all its runs.
    owners = [found for found in (run.getparent().find("{*}pPr/{*}defRPr"), run.find("{*}rPr")) if found is not None]
    said = {name: value for owner in owners for name, value in owner.items()}
    parts = {name_of(child): child for owner in owners for child in owner}
    size = whole_number(said.get("sz"), sizes[0])
    is_clear = "solidFill" in parts and attribute(parts["solidFill"].find("*/{*}alpha"), "val") in ("0", "0%")
    return styled(
        target,
        bold=said.get("b") in ("1", "true"),
        italic=said.get("i") in ("1", "true"),
        underlined=said.get("u", "none") != "none",
        colour=_colour(parts.get("solidFill")) or None,
        fill=_colour(parts.get("highlight")) or None,
        scale=size / sizes[1],
        is_hidden=is_clear or size < _UNREADABLE_SIZE or ("noFill" in parts and "ln" not in parts),
    )


def _colour(owner: Element | None) -> str:
    if owner is None or not len(owner):
        return ""
    shades = (f"{name_of(change)} {change.get('val', '')}" for change in owner[0] if name_of(change) != "alpha")
    return colours.from_office(owner[0].get("lastClr") or owner[0].get("val") or " ".join(owner[0].values()), *shades)
