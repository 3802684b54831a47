"""Reads strings, numbers and vectors from a column of any type."""

import json
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neardup_udfs.inputs.json_values import MIXED, dumps, python_values, spelt

VECTOR = pa.list_(pa.float32())

_MISSING = ["na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>", "\\n", "-", "–", "—"]
_MISSING += ["0000-00-00", "0000-00-00 00:00:00"]
_GROUPING = re.compile(r"[\s'’_]")
_NUMBER = {
    ".": re.compile(r"[+-]?(?:(?:\d{1,3}(?:,\d{2,3})*,\d{3}|\d+)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,3})?"),
    ",": re.compile(r"[+-]?(?:(?:\d{1,3}(?:\.\d{3})+|\d+)(?:,\d*)?|,\d+)(?:[eE][+-]?\d{1,3})?"),
}


class BadValueError(Exception):
    """A cell that cannot be read. The caller knows the file and the column."""

    def __init__(self, index: int, problem: str) -> None:
        self.index, self.problem = index, problem


def as_strings(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if column.type != MIXED and not pa.types.is_floating(column.type):
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
            if not isinstance(column.type, pa.BaseExtensionType):
                return column.cast(pa.string())
    return pa.chunked_array([pa.array(map(as_string, python_values(column)), pa.string())])


def trimmed(strings: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without the spaces around each value, and null where that leaves nothing."""
    strings = pc.utf8_trim_whitespace(strings)
    return pc.if_else(pc.equal(strings, ""), None, strings)


def present(strings: pa.ChunkedArray) -> pa.ChunkedArray:
    """For numbers, dates and vectors, where `N/A` and the like can only mean that there is none."""
    strings = trimmed(strings)
    return pc.if_else(pc.is_in(pc.utf8_lower(strings), pa.array(_MISSING)), None, strings)


def by_distinct(strings: pa.ChunkedArray, convert: Callable[[list[str]], pa.Array]) -> pa.ChunkedArray:
    """Converts each distinct value once. `convert` sees them all, so it can settle a spelling from the whole column."""
    distinct = pc.unique(strings).drop_null()
    try:
        return pc.take(convert(distinct.to_pylist()), pc.index_in(strings, distinct))
    except BadValueError as error:
        raise BadValueError(pc.index(strings, distinct[error.index]).as_py(), error.problem) from None


def as_floats(strings: pa.ChunkedArray) -> pa.ChunkedArray:
    return by_distinct(present(strings), lambda texts: pa.array(map(float, _numbers(texts, False)), pa.float64()))


def has_numbers(strings: pa.ChunkedArray) -> bool:
    """At least half of the values are numbers, where a tracker would have `High` or `P1`."""
    is_number = pc.invert(pc.match_substring_regex(present(strings), r"[^\PL eE]"))
    return (pc.mean(is_number.cast(pa.int8())).as_py() or is_number.null_count == len(strings)) >= 0.5


def as_integers(strings: pa.ChunkedArray) -> pa.ChunkedArray:
    strings = present(strings)
    if pc.all(pc.match_substring_regex(strings, r"^-?\d{1,18}$"), min_count=0).as_py():
        return strings.cast(pa.int64())
    return by_distinct(strings, lambda texts: pa.array(map(int, _numbers(texts, True)), pa.int64()))


def as_vectors(column: pa.ChunkedArray) -> pa.Array:
    """Null where a row has no vector, or an empty one."""
    kind = column.type
    if pa.types.is_null(kind):
        return pa.nulls(len(column), VECTOR)
    item = getattr(kind, "value_type", pa.string())
    if not (pa.types.is_nested(kind) and (pa.types.is_floating(item) or pa.types.is_integer(item))):
        texts = present(as_strings(column)).to_pylist()
        return pa.array([_vector(text, index) for index, text in enumerate(texts)], VECTOR)
    vectors = column.cast(VECTOR, safe=False).combine_chunks()
    if vectors.values.null_count:
        # JSON has no NaN, so most writers put null in its place.
        values = pc.fill_null(vectors.values, float("nan"))
        vectors = pa.ListArray.from_arrays(np.asarray(vectors.offsets), values, mask=vectors.is_null())
    empty = pc.equal(pc.list_value_length(vectors), 0)
    return pc.if_else(empty, pa.scalar(None, VECTOR), vectors) if pc.any(empty).as_py() else vectors


def as_string(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float):
        # pandas holds a column of whole numbers as floats once a value is missing, and the missing one as NaN.
        return None if value != value else repr(value).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    return dumps(value) if isinstance(value, int | list | dict) else spelt(value)


def _numbers(texts: list[str], whole: bool) -> list[Decimal]:
    """Reads a column with the one decimal mark that suits all of it."""
    readings = {mark: [_number(text, mark, whole) for text in texts] for mark in ".,"}
    complete = [[number for number in numbers if number is not None] for numbers in readings.values()]
    complete = [numbers for numbers in complete if len(numbers) == len(texts)]
    if not complete:
        index = max(numbers.index(None) for numbers in readings.values())
        kind = "a whole number" if whole else "a number"
        raise BadValueError(index, f"is not {kind}. Correct it, or rename the column if it means something else")
    for index, (text, first, second) in enumerate(zip(texts, complete[0], complete[-1], strict=True)):
        if first != second and "," in text:
            raise BadValueError(index, "has a comma that may mark decimals or thousands. Write it as 1234 or 1.234")
    return complete[0]


def _number(text: str, mark: str, whole: bool) -> Decimal | None:
    text = _GROUPING.sub("", unicodedata.normalize("NFKC", text)).replace("−", "-")
    if not _NUMBER[mark].fullmatch(text):
        return None
    number = Decimal(text.replace("," if mark == "." else ".", "").replace(",", "."))
    return None if whole and (number != number.to_integral_value() or abs(number) >= 2**63) else number


def _vector(text: str | None, index: int) -> Any:
    """Reads JSON, a Postgres array, or a vector as NumPy prints it."""
    if text is None:
        return None
    try:
        try:
            items = json.loads(text)
        except ValueError:
            if text[0] in "[{(" and text[-1] not in "]})":
                raise
            items = [float(item) for item in re.split(r"[\s,;]+", text.strip("[]{}() \n")) if item]
        with np.errstate(over="ignore"):
            vector = np.array(items, np.float32)
        if vector.ndim == 1:
            return vector if len(vector) else None
    except (ValueError, TypeError, OverflowError, RecursionError):
        pass
    raise BadValueError(index, "is not a whole vector. Write it as a list of numbers, such as [0.1, 0.2]")
