"""Reads JSON Lines a line at a time, and any other JSON file whole, with the json module."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import IO, Any

import numpy as np

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import limits
from neardup_udfs.inputs.encoding import open_text
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.header import matches
from neardup_udfs.inputs.json_values import depth_of, dumps, to_table
from neardup_udfs.inputs.notices import quoted
from neardup_udfs.inputs.pieces import Piece, Reading, in_blocks

_DECODER = json.JSONDecoder(strict=False)
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_NULL = re.compile(r'null(?:(?<=":null)|(?<=": null))(?<!\\":null)(?<!\\": null)')
_NEXT_VALUE = re.compile(r"[^\s,\ufeff\x1a\x1e]")

Record = tuple[int, Any, int]
"""A row's number, its value, and its length in the file."""


def read_json(file: InputFile, reading: Reading) -> Iterator[Piece]:
    """The content, not the extension, says whether the file has one object a line."""
    with open_text(file, reading.notices, newline="\n") as text:
        if _has_an_object_a_line(text):
            reading.format = "jsonl"
            lines = (_values(line, file.label, reading, number) for number, line in enumerate(text, 1))
            values: Iterator[Record] = chain.from_iterable(lines)
        else:
            values = _unwrapped(_values(text.read(), file.label, reading), reading)
        rows = ((number, _record(value, file.label, number), size) for number, value, size in values)
        for numbers, records in in_blocks(row for row in rows if row[1]):
            yield Piece(to_table(records, file.label), np.array(numbers, np.int64))


def _has_an_object_a_line(text: IO[str]) -> bool:
    """One line alone does not show it."""
    lines = list(islice(filter(str.strip, text), 2))
    text.seek(0)
    try:
        return len(lines) == 2 and isinstance(_DECODER.decode(lines[0]), dict)
    except (ValueError, RecursionError):
        return False


def _values(text: str, label: str, reading: Reading, line: int | None = None) -> Iterator[Record]:
    """Values that follow one another and, unless the text is one line of many, the items of an array."""
    reading.writes_nulls = reading.writes_nulls or bool(_NULL.search(text))
    count, end, in_array = 0, 0, False
    while mark := _NEXT_VALUE.search(text, end):
        if line is None and mark[0] == ("]" if in_array else "["):
            in_array, end = not in_array, mark.end()
            continue
        count += 1
        value, end = _decode(text, mark.start(), f"{label}, row {line or count}")
        yield line or count, value, end - mark.start()
    if in_array:
        raise InputError(f"{label} ends after row {count} without its closing ], so it is cut short. Copy it again.")


def _decode(text: str, start: int, where: str) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise limits.too_deep(where) from None
    except ValueError as error:
        problem = getattr(error, "msg", "A number is too long").removesuffix(" at").removesuffix(" starting")
        raise InputError(
            f"{where} is not valid JSON ({problem}). Mend the row, or copy the file again if it is cut short."
        ) from error
    if text.count("{", start, end) + text.count("[", start, end) > limits.NESTING < depth_of(value):
        raise limits.too_deep(where)
    if _SURROGATE_ESCAPE.search(text, start, end):
        value = json.loads(_SURROGATE.sub("\ufffd", dumps(value)))
    return value, end


def _unwrapped(values: Iterator[Record], reading: Reading) -> Iterator[Record]:
    first = list(islice(values, 2))
    if len(first) == 1 and reading.format == "json" and (rows := _rows_inside(first[0][1], reading.expected)):
        return ((number, row, first[0][2] // len(rows)) for number, row in enumerate(rows, 1))
    return chain(first, values)


def _rows_inside(value: Any, expected: Collection[str]) -> list[Any] | None:
    """The rows of a file that is one object: an API's answer such as {"data": [...]}, or a data frame by column."""
    if not isinstance(value, dict):
        return None
    if matches(list(value), expected) and all(isinstance(column, list | dict) for column in value.values()):
        columns = {name: dict(enumerate(cells)) if isinstance(cells, list) else cells for name, cells in value.items()}
        index = next(iter(columns.values())).keys()
        if all(cells.keys() == index for cells in columns.values()):
            return [{name: cells[key] for name, cells in columns.items()} for key in index] or [{}]
    if matches([key for key in value if isinstance(value[key], str)], expected):
        return None
    lists = [
        rows
        for rows in value.values()
        if isinstance(rows, list) and rows and isinstance(rows[0], dict) and matches(list(rows[0]), expected)
    ]
    return lists[0] if len(lists) == 1 else None


def _record(value: Any, label: str, number: int) -> dict[str, Any]:
    if not isinstance(value, str | dict):
        raise InputError(
            f'{label}, row {number} is {quoted(dumps(value))}, not an object. Write each row as {{"text": "..."}}.'
        )
    return {"text": value} if isinstance(value, str) else value
