"""Turns parsed JSON into Arrow columns. A column that fits no one type is held as JSON text, so nothing is lost."""

import base64
import json
import re
from collections.abc import Sequence
from datetime import date, time
from itertools import chain
from typing import Any

import pyarrow as pa

from neardup_udfs.inputs import limits

MIXED = pa.json_()
EXACT_FLOAT = 2**53

_TYPED_DEPTH = 16
_TYPED_FIELDS = 200
_MAY_BE_JSON = re.compile(r'\s*(?:["\[{\-\d]|true|false|null|NaN|Infinity)')


def to_table(records: Sequence[dict[str, Any]], where: str) -> pa.Table:
    names = list(dict.fromkeys(chain.from_iterable(records)))
    limits.check_columns(len(names), where)
    return pa.table({name: _to_column([record.get(name) for record in records]) for name in names})


def is_storable(kind: pa.DataType, depth: int = 0) -> bool:
    """Parquet can hold it, DuckDB reads it back unchanged, and it is no map with a key for each row."""
    if depth > _TYPED_DEPTH:
        return False
    if pa.types.is_struct(kind):
        return _are_fields([field.name for field in kind]) and all(is_storable(field.type, depth + 1) for field in kind)
    return not pa.types.is_list(kind) or is_storable(kind.value_type, depth + 1)


def depth_of(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = list(chain.from_iterable(item.values() if isinstance(item, dict) else item for item in level))
    return depth


def python_values(column: pa.Array | pa.ChunkedArray) -> list[Any]:
    values = column.to_pylist()
    return [None if value is None else json.loads(value) for value in values] if column.type == MIXED else values


def to_mixed_text(value: Any) -> str | None:
    """How the staged file holds a mixed column: JSON, with no quotes on a string that cannot be taken for JSON."""
    if isinstance(value, date | time):
        return value.isoformat()
    if value is None or (isinstance(value, str) and from_mixed_text(value) is value):
        return value
    return dumps(value)


def from_mixed_text(text: str | None) -> Any:
    if text is None or not _MAY_BE_JSON.match(text):
        return text
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def spelt(value: Any) -> str:
    """A value of a type that JSON lacks."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


dumps = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=spelt).encode


def _to_column(values: list[Any]) -> pa.Array:
    kind = _common_type(values, 0)
    if kind is None:
        return pa.array([None if value is None else dumps(value) for value in values], pa.string()).cast(MIXED)
    return pa.array(values, kind)


def _common_type(values: list[Any], depth: int) -> pa.DataType | None:
    values = [value for value in values if value is not None]
    kinds = set(map(type, values))
    if depth > _TYPED_DEPTH:
        return None
    if not kinds:
        return pa.null()
    if kinds == {str}:
        return pa.string()
    if kinds == {bool}:
        return pa.bool_()
    if kinds == {int}:
        return pa.int64() if min(values) >= -(2**63) and max(values) < 2**63 else None
    if kinds <= {int, float}:
        exact = int not in kinds or all(abs(value) <= EXACT_FLOAT for value in values if type(value) is int)
        return pa.float64() if exact else None
    if kinds == {list}:
        item = _common_type(list(chain.from_iterable(values)), depth + 1)
        return None if item is None else pa.list_(item)
    if kinds == {dict} and _are_fields(names := list(dict.fromkeys(chain.from_iterable(values)))):
        fields = {name: _common_type([value.get(name) for value in values], depth + 1) for name in names}
        return None if any(kind is None for kind in fields.values()) else pa.struct(fields)
    return None


def _are_fields(names: list[str]) -> bool:
    distinct = {name.casefold() for name in names if name and "\0" not in name}
    return 0 < len(distinct) == len(names) <= _TYPED_FIELDS
