"""Columns that a file does not list: those in a Hive partition's path, and fields inside another column."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import PurePath
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc

from neardup_udfs.inputs.columns import NESTED_ROLES, has_column, is_metadata
from neardup_udfs.inputs.header import name_key
from neardup_udfs.inputs.json_values import MIXED, from_mixed_text
from neardup_udfs.inputs.sources import Source
from neardup_udfs.inputs.values import as_string

_PARTITION = re.compile(r"(\w[\w .-]*)=(.*)")
_NO_VALUE = ("__HIVE_DEFAULT_PARTITION__", "NULL", "")


def add_partitions(source: Source) -> None:
    """A column for each `name=value` folder around the file. One that the file has itself wins."""
    names = [name for name, _ in source.types]
    for name, value in _partitions(source.file.label).items():
        if names and not has_column(names, name):
            source.add(name, next(iter(source.types)), partial(_repeated, value))


def add_scope_of_documents(source: Source, labels: Iterable[str]) -> None:
    """Documents in a folder called `scope=...` are in that scope."""
    if any("scope" in _partitions(label) for label in labels):
        source.add("scope", ("path", 0), _scopes)
        source.roles["scope"] = ("scope", 0)


def add_nested(source: Source, named: Sequence[str | None]) -> None:
    """A column for each dotted path in `named`, and for each standard field that the metadata has."""
    columns = {name.strip(): (name, place) for name, place in source.types}
    for name, parent, keys in _paths(list(columns), named):
        read = partial(_field, keys)
        pieces = source.read([columns[parent]])
        if any(read(piece[columns[parent]]).null_count < len(piece[columns[parent]]) for _, piece in pieces):
            source.add(name, columns[parent], read, is_nested=True)


def with_nested(document: Mapping[str, Any], named: Sequence[str | None]) -> dict[str, Any]:
    """One row, with the columns that `add_nested` would give it."""
    row = {str(name): value for name, value in document.items()}
    found = {name: _at(row[parent], keys) for name, parent, keys in _paths(list(row), named)}
    return {**row, **{name: value for name, value in found.items() if value is not None}}


def _partitions(label: str) -> dict[str, str | None]:
    """The `name=value` folders right above a file, and a `scope=` at any height."""
    folders = [_PARTITION.fullmatch(folder) for folder in PurePath(label).parent.parts]
    return {
        folder[1]: None if folder[2] in _NO_VALUE else unquote(folder[2])
        for depth, folder in enumerate(folders)
        if folder and (all(folders[depth:]) or folder[1] == "scope")
    }


def _repeated(value: str | None, other: pa.ChunkedArray) -> pa.Array:
    return pa.repeat(pa.scalar(value, pa.string()), len(other))


def _scopes(paths: pa.ChunkedArray) -> pa.Array:
    return pa.array([_partitions(path).get("scope") for path in paths.to_pylist()], pa.string())


def _paths(names: list[str], named: Sequence[str | None]) -> Iterator[tuple[str, str, list[str]]]:
    """Each path worth a look, with the column that it starts in and the keys below that."""
    given = [path for path in named if path]
    # Metadata lies beside the text, wherever that is.
    holders = [*filter(is_metadata, names), *(f"{path.rpartition('.')[0]}.metadata" for path in given if "." in path)]
    usual = [f"{holder}.{role}" for holder in holders for role in NESTED_ROLES if not has_column(names, role)]
    for path in dict.fromkeys(given + usual):
        first, *keys = path.split(".")
        parent = next((name for name in names if name_key(name) == name_key(first)), None)
        if keys and parent and not has_column(names, path):
            yield path, parent, [name_key(key) for key in keys]


def _field(keys: list[str], column: pa.ChunkedArray) -> pa.Array:
    if pa.types.is_struct(column.type) and keys:
        places = [place for place, field in enumerate(column.type) if name_key(field.name) == keys[0]]
        return _field(keys[1:], pc.struct_field(column, places[:1])) if places else pa.nulls(len(column), pa.string())
    if column.type == MIXED:
        column = column.cast(pa.string())
    return pa.array([as_string(_at(value, keys)) for value in column.to_pylist(maps_as_pydicts="lossy")], pa.string())


def _at(value: Any, keys: list[str]) -> Any:
    """In CSV, and often in Parquet, an object is saved as its JSON, or by pandas as Python prints it."""
    for key in keys:
        value = from_mixed_text(value) if isinstance(value, str) else value
        if isinstance(value, str) and value.startswith("{'"):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                value = ast.literal_eval(value)
        items = value.items() if isinstance(value, Mapping) else ()
        value = next((item for name, item in items if name_key(str(name)) == key), None)
    return value
