"""Reads JSON Lines and JSON arrays, in blocks. Arrow parses the regular blocks, and the json module the others."""

import codecs
import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from neardup_udfs.errors import InputError
from neardup_udfs.inputs import limits
from neardup_udfs.inputs.encoding import as_utf8
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.header import matches
from neardup_udfs.inputs.json_values import EXACT_FLOAT, MIXED, depth_of, dumps, is_storable, to_table
from neardup_udfs.inputs.notices import quoted
from neardup_udfs.inputs.pieces import BLOCK_BYTES, Piece, Reading

_SAMPLE_LINES = 256
_RARE_KEYS = 4
_DECODER = json.JSONDecoder(strict=False)
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_GAP = re.compile(r"[\s,\ufeff\x1a\x1e]*")

Record = tuple[int, dict[str, Any], int]
"""A row's number, its values, and its length in the file."""


def read_json(file: InputFile, reading: Reading) -> Iterator[Piece]:
    """The content, not the extension, says whether the file has one object a line."""
    path = as_utf8(file, reading.scratch, reading.notices)
    if _has_an_object_a_line(path):
        reading.format = "jsonl"
        return _read_lines(path, file.label, reading)
    return _to_pieces(_read_values(path, file.label, reading), file.label)


def _has_an_object_a_line(path: Path) -> bool:
    """One line alone does not show it."""
    with path.open(encoding="utf-8-sig", newline="\n") as handle:
        lines = filter(None, map(str.strip, iter(lambda: handle.readline(BLOCK_BYTES), "")))
        first, second = next(lines, ""), next(lines, "")
    try:
        return bool(second) and first.startswith("{") and isinstance(_DECODER.decode(first), dict)
    except (ValueError, RecursionError):
        return False


def _rows_inside(value: Any, expected: Collection[str]) -> list[Any] | None:
    """The rows of a file that is one object: an API's answer such as {"data": [...]}, or a data frame by column."""
    if not isinstance(value, dict):
        return None
    if matches(list(value), expected) and all(isinstance(column, list | dict) for column in value.values()):
        columns = {name: dict(enumerate(cells)) if isinstance(cells, list) else cells for name, cells in value.items()}
        index = next(iter(columns.values())).keys()
        if all(cells.keys() == index for cells in columns.values()):
            return [{name: cells[key] for name, cells in columns.items()} for key in index]
    if matches([key for key in value if isinstance(value[key], str)], expected):
        return None
    lists = [
        rows
        for rows in value.values()
        if isinstance(rows, list) and rows and isinstance(rows[0], dict) and matches(list(rows[0]), expected)
    ]
    return lists[0] if len(lists) == 1 else None


def _read_lines(path: Path, label: str, reading: Reading) -> Iterator[Piece]:
    number = 1
    with path.open("rb") as handle:
        while block := handle.read(BLOCK_BYTES):
            rest = handle.readline(limits.DOCUMENT_BYTES + 1)
            block = (block + rest).removeprefix(codecs.BOM_UTF8)
            starts = _line_starts(block)
            limits.check_document(len(block) - starts[-1], f"{label}, row {number + len(starts) - 1}")
            reading.writes_nulls = reading.writes_nulls or _has_null(block)
            table = _parse_with_arrow(block, starts, label, number)
            if table is None:
                yield from _to_pieces(_parse_lines(block, label, number), label)
            else:
                yield Piece(table, np.arange(number, number + len(starts)))
            number += len(starts)


def _has_null(block: bytes) -> bool:
    return re.search(rb'null(?:(?<=":null)|(?<=": null))(?<!\\":null)(?<!\\": null)', block) is not None


def _line_starts(block: bytes) -> Any:
    return np.concatenate([[0], np.flatnonzero(np.frombuffer(block, np.uint8)[:-1] == ord("\n")) + 1])


def _parse_with_arrow(block: bytes, starts: Any, label: str, number: int) -> pa.Table | None:
    """None unless the block is large enough to gain by it, and Arrow reads every value as it stands."""
    data = np.frombuffer(block, np.uint8)
    if not block or not (data[starts] == ord("{")).all():
        return None
    # Arrow recurses without a limit. Only a line with many brackets can be too deep, so those are parsed here first.
    ends = np.append(starts[1:], len(block))
    brackets = np.flatnonzero(data | 0x20 == ord("{"))
    for index in np.flatnonzero(np.searchsorted(brackets, ends) - np.searchsorted(brackets, starts) > limits.NESTING):
        list(_parse_lines(block[starts[index] : ends[index]], label, number + int(index)))
    step = len(starts) // _SAMPLE_LINES + 1
    records = [
        record
        for index in range(0, len(starts), step)
        for _, record, _ in _parse_lines(block[starts[index] : ends[index]], label, number + index)
    ]
    sample = to_table(records, label)
    if step == 1 or MIXED in sample.schema.types or _has_keys_as_data(records):
        return None
    try:
        table = _arrow_table(block, pa.schema([field for field in sample.schema if field.type == pa.string()]))
        # Arrow takes strings that look like dates for timestamps, which would change their spelling.
        schema = pa.schema([field.with_type(_without_timestamps(field.type)) for field in table.schema])
        if schema != table.schema:
            table = _arrow_table(block, schema)
        table.validate(full=True)
    except (pa.ArrowException, UnicodeDecodeError):
        return None
    if len(table) != len(starts) or not all(map(is_storable, schema.types)) or any(map(_is_rounded, table.columns)):
        return None
    limits.check_columns(table.num_columns, label)
    return table.select(list(dict.fromkeys(sample.column_names + table.column_names)))


def _has_keys_as_data(records: list[dict[str, Any]]) -> bool:
    """Arrow makes a column of every key, so objects with keys of their own would take quadratic memory."""
    counts: Counter[str] = Counter()
    level: list[Any] = records
    while level:
        objects = [item for item in level if isinstance(item, dict)]
        counts.update(chain.from_iterable(objects))
        lists = [item for item in level if isinstance(item, list) and item and isinstance(item[0], dict | list)]
        level = list(chain(*map(dict.values, objects), *lists))
    return sum(count == 1 for count in counts.values()) > _RARE_KEYS


def _arrow_table(block: bytes, schema: pa.Schema) -> pa.Table:
    return pyarrow.json.read_json(
        pa.BufferReader(block),
        pyarrow.json.ReadOptions(block_size=len(block) + 1, use_threads=False),
        pyarrow.json.ParseOptions(explicit_schema=schema),
    )


def _without_timestamps(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_without_timestamps(field.type)) for field in kind])
    if pa.types.is_list(kind):
        return pa.list_(_without_timestamps(kind.value_type))
    return pa.string() if pa.types.is_timestamp(kind) else kind


def _is_rounded(column: pa.ChunkedArray) -> bool:
    """It may hold a long integer that Arrow read as a float."""
    if pa.types.is_struct(column.type):
        return any(map(_is_rounded, column.flatten()))
    if pa.types.is_list(column.type):
        return _is_rounded(pc.list_flatten(column))
    return pa.types.is_floating(column.type) and (pc.max(pc.abs(column)).as_py() or 0) >= EXACT_FLOAT


def _parse_lines(block: bytes, label: str, first: int) -> Iterator[Record]:
    for number, line in enumerate(block.decode().split("\n"), first):
        position = _skip_gap(line, 0)
        while position < len(line):
            try:
                value, end = _decode(line, position, f"{label}, row {number}")
            except ValueError as error:
                raise _invalid(f"{label}, row {number}", error) from error
            yield number, _record(value, f"{label}, row {number}"), end - position
            position = _skip_gap(line, end)


def _read_values(path: Path, label: str, reading: Reading) -> Iterator[Record]:
    """The items of an array, or objects that follow one another, however they are laid out."""
    with path.open(encoding="utf-8-sig", newline="") as handle:
        window = _Window(handle, reading)
        number, in_array = 0, False
        while mark := window.peek():
            if mark == ("]" if in_array else "["):
                in_array = not in_array
                window.position += 1
                continue
            value, size = window.take(f"{label}, row {number + 1}")
            is_whole_file = reading.format == "json" and not (in_array or number or window.peek())
            inside = _rows_inside(value, reading.expected) if is_whole_file else None
            rows = [value] if inside is None else inside
            for row in rows:
                number += 1
                yield number, _record(row, f"{label}, row {number}"), size // len(rows)
    if in_array:
        raise InputError(f"{label} ends after row {number} without its closing ], so it is cut short. Copy it again.")


class _Window:
    """The part of a JSON file that is being parsed."""

    def __init__(self, handle: IO[str], reading: Reading) -> None:
        self.handle, self.reading, self.text, self.position = handle, reading, "", 0

    def peek(self) -> str:
        """The next character that is not a separator, or nothing at the end of the file."""
        while True:
            self.position = _skip_gap(self.text, self.position)
            if self.position < len(self.text) or not self._extend():
                return self.text[self.position : self.position + 1]

    def take(self, where: str) -> tuple[Any, int]:
        while True:
            try:
                value, end = _decode(self.text, self.position, where)
            except ValueError as error:
                ran_out = "Unterminated" in str(error) or getattr(error, "pos", 0) > len(self.text) - 16
                if ran_out:
                    limits.check_document(len(self.text) - self.position, where)
                if not (ran_out and self._extend()):
                    raise _invalid(where, error) from error
            else:
                size, self.position = end - self.position, end
                return value, size

    def _extend(self) -> bool:
        more = self.handle.read(max(BLOCK_BYTES, len(self.text) - self.position))
        if more:
            self.text, self.position = self.text[self.position :] + more, 0
            self.reading.writes_nulls = self.reading.writes_nulls or _has_null(more.encode())
        return bool(more)


def _skip_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _decode(text: str, position: int, where: str) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(text, position)
    except RecursionError:
        raise limits.too_deep(where) from None
    brackets = text.count("{", position, end) + text.count("[", position, end)
    if brackets > limits.NESTING and depth_of(value) > limits.NESTING:
        raise limits.too_deep(where)
    if _SURROGATE_ESCAPE.search(text, position, end):
        value = json.loads(_SURROGATE.sub("\ufffd", dumps(value)))
    return value, end


def _record(value: Any, where: str) -> dict[str, Any]:
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        raise InputError(f'{where} is {quoted(dumps(value))}, not an object. Write each row as {{"text": "..."}}.')
    return value


def _invalid(where: str, error: ValueError) -> InputError:
    problem = getattr(error, "msg", "A number is too long").removesuffix(" at").removesuffix(" starting")
    return InputError(
        f"{where} is not valid JSON ({problem}). Mend the row, or copy the file again if it is cut short."
    )


def _to_pieces(records: Iterable[Record], label: str) -> Iterator[Piece]:
    numbers: list[int] = []
    block: list[dict[str, Any]] = []
    size = 0
    for record in chain(records, [None]):
        if record is not None and record[1]:
            numbers.append(record[0])
            block.append(record[1])
            size += record[2]
        if block and (record is None or size > BLOCK_BYTES):
            yield Piece(to_table(block, label), np.array(numbers, np.int64))
            numbers, block, size = [], [], 0
