"""Finds the lines that are items of a list. A dash or a number that merely starts a line is content."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from neardup_udfs.text.pages import Line

_ITEM = re.compile(r"(?:> ?)*(([-*•·▪◦‣●○■])|(\d{1,3})[.)])[ \t]+(?=\S)")
_AMOUNT = re.compile(r"[$€£¥]?\d[\d.,]*(?: ?(?:[A-Z]{3}|[%€]|°[CF]?))?\.?")


class Item(NamedTuple):
    """Where an item's mark is, and the number that it shows if it has one."""

    start: int
    end: int
    number: int | None


def _siblings(lines: Sequence[Line], at: int) -> list[int]:
    """The lines that touch a line and are indented as it is."""
    near = [each for each in (at - 1, at + 1) if 0 <= each < len(lines) and not lines[max(at, each)].follows_blank]
    return [each for each in near if lines[each].indent == lines[at].indent]


def items(lines: Sequence[Line]) -> dict[int, Item]:
    """The items, by the index of their line."""
    marked = {at: found for at, line in enumerate(lines) if (found := _ITEM.match(line.text))}
    marks = Counter(found[2] or int(found[3]) for found in marked.values())
    result = {}
    numbering: dict[int, int] = {}
    for at, line in enumerate(lines):
        found = marked.get(at)
        if found is None:
            if line.follows_blank and not line.indent:
                numbering.clear()
            continue
        number = None
        if found[2]:
            # Another mark than its neighbour's says something, as a filled circle does beside an empty one.
            beside = [marked.get(each) for each in _siblings(lines, at)]
            is_tick = any(other and other[2] and other[2] != found[2] for other in beside)
            is_minus = found[2] == "-" and _AMOUNT.fullmatch(line.text, found.end())
            is_item = not (is_tick or is_minus) and (marks[found[2]] > 1 or line.follows_blank or found[2] > "~")
        else:
            number = int(found[3])
            is_item = number == 1 or bool(marks[number - 1] or marks[number + 1])
            # Markdown counts on by itself where every item is numbered 1.
            numbering[line.indent] = numbering.get(line.indent, 0) + 1 if number == 1 else 0
            number = numbering[line.indent] if number == 1 and not marks[2] else number
        if is_item:
            result[at] = Item(line.start + found.start(1), line.start + found.end(1), number)
    return result
