"""Verdicts and numbers, as people type them and as spreadsheets in other languages save them."""

import math
import re
import unicodedata
from collections.abc import Iterable

from neardup_udfs.labels.store import UNSURE, Kind

_YES = re.compile(
    r"y|yes|t|true|1([.,]0+)?|dup|duplicate|ja|j|oui|sí|si|sì|sim|да|是"
    r"|wahr|vrai|verdadero|vero|verdadeiro|waar|sant|sann|sand|tosi|prawda|pravda|истина"
)
_NO = re.compile(
    r"n|no|f|false|0([.,]0+)?|distinct|not (a )?duplicate|nein|non|não|nee|нет|否"
    r"|falsch|faux|falso|onwaar|falskt|usann|falsk|epätosi|fałsz|nepravda|ложь"
)
_UNSURE = re.compile(r"\?+|u|unsure|not sure|maybe")

_SPACED_THOUSANDS = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_NUMBER_BY_MARK = {
    ".": re.compile(r"\+?([1-9]\d{0,2}(,\d{3})+|\d+|(?=\.\d))(\.\d*)?([eE][+-]?\d+)?"),
    ",": re.compile(r"\+?([1-9]\d{0,2}(\.\d{3})+|\d+|(?=,\d))(,\d*)?([eE][+-]?\d+)?"),
}


def read_verdict(cell: str, kind: Kind) -> str | None:
    """The store's word for what the cell says, or None if it is not a verdict."""
    word = " ".join(unicodedata.normalize("NFKC", cell).lower().split()).lstrip("'").rstrip(".!")
    if word == kind.yes or _YES.fullmatch(word):
        return kind.yes
    if word == kind.no or _NO.fullmatch(word):
        return kind.no
    return UNSURE if _UNSURE.fullmatch(word) else None


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that makes it a number: `1,5` has one reading, `1,500` has two."""
    digits = _SPACED_THOUSANDS.sub("", unicodedata.normalize("NFKC", cell).strip().lstrip("'"))
    values = {
        mark: float(digits.replace("," if mark == "." else ".", "").replace(mark, "."))
        for mark, number in _NUMBER_BY_MARK.items()
        if number.fullmatch(digits)
    }
    return {mark: value for mark, value in values.items() if math.isfinite(value)}


def decimal_mark(column: Iterable[str]) -> str | None:
    """The decimal mark that a column's unambiguous cells agree on, if there is one."""
    marks = {mark for values in map(readings, column) if len(values) == 1 for mark in values}
    return marks.pop() if len(marks) == 1 else None
