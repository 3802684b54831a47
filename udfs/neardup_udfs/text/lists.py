"""Finds the lines that are items of a list. A dash or a number that merely starts a line is content."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from neardup_udfs.text.pages import Line

_ITEM = re.compile(r"(?:> ?)*(([-*•·▪◦‣●○■])|(\d{1,3})[.)])[ \t]+(?=\S)")
_AMOUNT = re.compile(r"[$€£¥]?\d[\d.,]*(?: ?(?:[A-Z]{3}|[%€]))?")


class Item(NamedTuple):
    """Where an item's mark is, and the number that it shows if it has one."""

    start: int
    end: int
    number: int | None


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
            # Among neighbours, another mark is a tick, as in a filled circle beside an empty one.
            beside = [
                marked[each][2] for each in (at - 1, at + 1) if each in marked and lines[each].indent == line.indent
            ]
            is_tick = found[2] in "●○■" and any(mark and mark != found[2] for mark in beside)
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
