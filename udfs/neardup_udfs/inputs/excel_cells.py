"""Gives the cells of a sheet as Excel shows them: with the results of formulas, and with merged cells filled in."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, time
from functools import cache
from typing import IO, Any

from openpyxl.utils import range_boundaries

# The format spells a character that XML cannot hold as _x000D_.
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)["']""")
_BY_ROW = re.compile(r"\[@|\[#This Row\]|\b(ROW\(\)|RAND|INDIRECT\()", re.IGNORECASE)

Range = tuple[int, int, int, int]
"""Its first column and row, then its last, counted from 1."""


class Uncalculated(str):
    """A formula that cannot stand for its result, since it is spelt the same in every row and gives each another."""


def shown_rows(sheet: Any, results: Callable[[], Any], is_stale: bool) -> Iterator[list[str]]:
    """A formula gives its saved result, or itself where it was never calculated. A script then saves none, or a 0.

    `results` opens the sheet with those. `is_stale` says that the workbook asks to be calculated when it is opened.
    """

    @cache
    def is_calculated() -> bool:
        rows = zip(sheet.iter_rows(), results().iter_rows(), strict=True)
        cells = (pair for row in rows for pair in zip(*row, strict=True))
        return not is_stale and any(cell.data_type == "f" and not _is_unset(result) for cell, result in cells)

    saved = None
    arrays: list[tuple[Range, str]] = []
    for number, cells in enumerate(sheet.iter_rows(), 1):
        row = [_spelt(cell) for cell in cells]
        if any(cell.data_type == "f" for cell in cells):
            saved = saved or enumerate(results().iter_rows(), 1)
            found = next(each for at, each in saved if at == number)
            for at, (cell, result) in enumerate(zip(cells, found, strict=True)):
                if cell.data_type != "f":
                    continue
                if not _is_unset(result) or (result.value is not None and is_calculated()):
                    row[at] = _spelt(result)
                elif _BY_ROW.search(row[at]):
                    row[at] = Uncalculated(row[at])
                elif hasattr(cell.value, "ref"):
                    arrays.append((range_boundaries(cell.value.ref), row[at]))
        arrays = [array for array in arrays if array[0][3] >= number]
        for (left, top, right, _), formula in arrays:
            for at in range(left - 1 + (number == top), min(right, len(row))):
                row[at] = f"=INDEX({formula[1:]}, {number - top + 1}, {at - left + 2})"
        yield row


def merged_ranges(part: IO[bytes]) -> list[Range]:
    """They are listed after the cells, where a reader that streams would meet them too late."""
    found, rest = set(), b""
    while block := part.read(1 << 20):
        found.update(_MERGED.findall(rest + block))
        rest = block[-200:]
    return [range_boundaries(reference.decode()) for reference in found]


def with_merged(rows: Iterable[tuple[int, list[str]]], ranges: list[Range]) -> Iterator[tuple[int, list[str]]]:
    """A merged cell's value covers its range. A heading across a row, and a row with nothing else, stay as they are."""
    starting: dict[int, list[Range]] = {}
    for merged in ranges:
        starting.setdefault(merged[1], []).append(merged)
    covering: list[tuple[Range, str]] = []
    for number, row in rows:
        filled = sum(map(bool, row))
        covering = [each for each in covering if each[0][3] >= number]
        covering += [(merged, row[merged[0] - 1]) for merged in starting.get(number, ()) if merged[0] <= len(row)]
        for (left, top, right, _), value in covering:
            if filled > (top == number):
                row[left - 1 : right] = [value] * len(row[left - 1 : right])
        yield number, row


def _is_unset(result: Any) -> bool:
    return result.data_type == "n" and not result.value


def _spelt(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "f" and not isinstance(value, str):
        # An array formula, or a table of what-if results.
        return str(getattr(value, "text", None) or f"=TABLE({getattr(value, 'r1', '')}, {getattr(value, 'r2', '')})")
    if isinstance(value, str):
        return _ESCAPED.sub(lambda escape: chr(int(escape[1], 16)), value)
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    text = str(value).removesuffix(".0")
    # The number 7 in the format 000 is the id 007.
    return text.zfill(len(cell.number_format)) if text.isdigit() and set(cell.number_format) == {"0"} else text
