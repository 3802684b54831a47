"""Gives the input's own columns one name and one type each, across all its files."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from neardup_udfs.inputs.columns import safe_names
from neardup_udfs.inputs.json_values import MIXED, is_storable, python_values, to_mixed_text
from neardup_udfs.inputs.sources import Column, Source

_CAST_ERRORS = (pa.ArrowException, ValueError, TypeError, OverflowError)


@dataclass(frozen=True)
class OwnColumns:
    types: dict[str, pa.DataType]
    headers: dict[str, str]
    """The header of each column that had to be renamed."""
    text: str | None
    """None where the text is made of several columns."""
    id: str | None

    @property
    def mixed(self) -> list[str]:
        return [name for name, kind in self.types.items() if kind == MIXED]

    @property
    def fields(self) -> list[pa.Field]:
        return [pa.field(name, pa.string() if kind == MIXED else kind) for name, kind in self.types.items()]

    def conform(self, source: Source, piece: dict[Column, pa.ChunkedArray], rows: int) -> list[pa.ChunkedArray]:
        found = {name: piece[column] for column, name in source.names.items()}
        columns = []
        for (name, kind), field in zip(self.types.items(), self.fields, strict=True):
            column = _cast(found[name], kind) if name in found else None
            columns.append(pa.chunked_array([pa.nulls(rows, field.type)]) if column is None else column)
        return columns


def unify(sources: Sequence[Source]) -> OwnColumns:
    """Sets each source's `names`. References add no column and change no type, since exports follow the input."""
    spellings: dict[str, str] = {}
    headers: dict[str, str] = {}
    leading: dict[str, str] = {}
    members: dict[str, list[tuple[Source, Column]]] = {}
    for source in sources:
        names = dict(zip(source.types, safe_names([name for name, _ in source.types]), strict=True))
        renamed = {column for column, name in names.items() if name != column[0].strip()}
        # One file's `body` and another's `text` are one column.
        for role in ("text", "doc_id"):
            if role in source.roles and (not source.is_reference or role in leading):
                name = leading.setdefault(role, names[source.roles[role]])
                if name.casefold() not in map(str.casefold, names.values()):
                    names[source.roles[role]] = name
        for column, name in names.items():
            if not source.is_reference:
                name = spellings.setdefault(name.casefold(), name)
                members.setdefault(name, []).append((source, column))
                if column in renamed:
                    headers[name] = column[0].strip()
            if name.casefold() in spellings:
                source.names[column] = spellings[name.casefold()]
    types = {name: _common_type(columns) for name, columns in members.items()} or {"text": pa.string()}
    chosen = {role: spellings[name.casefold()] for role, name in leading.items()}
    is_records = any(len(source.fields) > 1 for source in sources)
    return OwnColumns(types, headers, None if is_records else chosen.get("text", "text"), chosen.get("doc_id"))


def _common_type(columns: list[tuple[Source, Column]]) -> pa.DataType:
    kinds = {kind for source, column in columns for kind in source.types[column]} - {pa.null()}
    if len(kinds) <= 1:
        return kinds.pop() if kinds else pa.string()
    plain = [kind.value_type if pa.types.is_dictionary(kind) else kind for kind in sorted(kinds, key=str)]
    try:
        common = pa.unify_schemas([pa.schema([("_", kind)]) for kind in plain], promote_options="permissive")[0].type
    except _CAST_ERRORS:
        return MIXED
    # An integer may be too long for the float that the rest of its column needs.
    fits = is_storable(common) and all(
        _cast(piece[column], common) is not None
        for source, column in columns
        if source.types[column] != {common}
        for _, piece in source.read([column])
    )
    return common if fits else MIXED


def _cast(column: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray | None:
    if kind == MIXED:
        return pa.chunked_array([pa.array(map(to_mixed_text, python_values(column)), pa.string())])
    if column.type == kind:
        return column
    try:
        if column.type != MIXED and not pa.types.is_nested(kind):
            return column.cast(kind)
        return pa.chunked_array([pa.array(python_values(column), kind)])
    except _CAST_ERRORS:
        return None
