"""Turns a document as the caller gives it into a row of `input_rows`, with the readers that a build uses."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from neardup_udfs.common import fields
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.settings import keep_column
from neardup_udfs.inputs import limits
from neardup_udfs.inputs.columns import PREFIX, Named, find_fields, find_roles, has_column, safe_names
from neardup_udfs.inputs.implied_columns import with_nested
from neardup_udfs.inputs.json_values import MIXED, dumps, to_mixed_text
from neardup_udfs.inputs.records import content_cells, is_content, other_columns, record_texts
from neardup_udfs.inputs.rows import READERS
from neardup_udfs.inputs.values import BadValueError, as_strings, as_vectors, has_numbers

_LABEL = "The document"
_READERS: dict[str, Callable[[pa.ChunkedArray], Any]] = READERS | {"embedding": as_vectors}
_BAD_CAST = (pa.ArrowException, ValueError, TypeError, OverflowError)


@dataclass(frozen=True)
class Line:
    """A document's standard columns by role, and its values for the input's own columns."""

    roles: dict[str, Any]
    own: dict[str, pa.Array]


class LineReader:
    """Reads documents that have the columns of one build."""

    def __init__(self, schema: pa.Schema, settings: Mapping[str, Any]) -> None:
        self._schema = schema
        self._settings = settings
        self._text_column = settings["text_column_used"]
        self._named = Named(
            settings["id_column"], settings["fields"] or [self._text_column], keep_column(settings["keep"])
        )
        self._own = {field.name.casefold(): field for field in schema if not field.name.startswith(PREFIX)}

    def read(self, document: Mapping[str, Any]) -> Line:
        """Check a document, and find what each of its values is."""
        if not isinstance(document, Mapping):
            raise InputError('A document must be an object, such as {"doc_id": "a", "text": "..."}.')
        document = with_nested(document, self._named.columns)
        names, values = [str(name) for name in document], list(document.values())
        try:
            in_fields, places = self._places(names)
            text = self._text({name: None if place is None else values[place] for name, place in in_fields.items()})
            columns = safe_names(names)
            given = dict(zip(map(str.casefold, columns), values, strict=True))
            is_guessed = not self._settings["text_column"] and len(in_fields) == 1
            others = self._others(
                {name: values[at] for at, name in enumerate(columns) if is_guessed and at not in places.values()}
            )
            given |= {"embedding": None}
            if (place := places.pop("text", None)) is not None and self._text_column:
                given[self._text_column.casefold()] = values[place] if isinstance(values[place], list) else text
            roles = {role: self._role(role, values[place]) for role, place in places.items()}
            roles |= {"text": text, "other_columns": others}
            own = {field.name: self._own_value(field, given.get(key)) for key, field in self._own.items()}
        except UnicodeEncodeError:
            raise InputError(f"{_LABEL} has half of a surrogate pair, which is not text. Remove it.") from None
        return Line(dict.fromkeys(_READERS) | roles, own)

    def row(self, line: Line, **standard: Any) -> pa.Table:
        """The line as a row, with these values in its standard columns."""
        values = line.roles | {"is_reference": False} | standard
        columns = [
            line.own[field.name]
            if field.name in line.own
            else pa.array([values[field.name.removeprefix(PREFIX)]], field.type)
            for field in self._schema
        ]
        return pa.Table.from_arrays(columns, schema=self._schema)

    def _places(self, names: list[str]) -> tuple[dict[str, int | None], dict[str, int]]:
        """Those of the fields, and those of the roles."""
        wanted, id_column, keep = self._named.fields, self._named.id, self._named.keep
        given = next((each for each in (wanted, ["text"]) if any(has_column(names, name) for name in each)), None)
        if given is None:
            raise InputError(f'{_LABEL} has no "{wanted[0]}". Put its text under that key.')
        if id_column and not has_column(names, id_column):
            id_column = "doc_id" if has_column(names, "doc_id") else None
        in_fields = find_fields(names, _LABEL, given)
        places = find_roles(names, _LABEL, Named(id_column, keep=keep if has_column(names, keep) else None), in_fields)
        if self._settings["id_column"] and not id_column:
            places.pop("doc_id", None)
        return in_fields, places

    def _text(self, values: dict[str, Any]) -> str:
        text: str = record_texts({name: _as_column(value) for name, value in values.items()})[0].as_py()
        if isinstance(next(iter(values.values())), list | dict) and not text.startswith(fields.MARK):
            raise InputError(f"{_LABEL}'s text is a list or an object. Join it into one string.")
        limits.check_document(len(text.encode()), _LABEL)
        return text

    def _others(self, values: dict[str, Any]) -> str | None:
        """As a build gathers them, from the values that have no role. A column that the corpus lacks counts too."""
        cells = {}
        for name, value in values.items():
            field = self._own.get(name.casefold()) or pa.field(name, pa.string())
            if is_content(field.name, self._settings["bookkeeping"]):
                is_nested = pa.types.is_nested(field.type)
                column = pa.chunked_array([self._own_value(field, value)]) if is_nested else _as_column(value)
                cells[field.name] = content_cells(column)
        return other_columns(cells, 1)[0].as_py()

    def _role(self, role: str, value: Any) -> Any:
        if role == "embedding" and hasattr(value, "tolist"):
            value = value.tolist()
        strings = pa.chunked_array([[_as_string(value)]], pa.string())
        if role == "priority" and not self._named.keep and not has_numbers(strings):
            return None
        try:
            return _READERS[role](strings)[0].as_py()
        except BadValueError as error:
            raise InputError(f"{_LABEL}'s {role} {error.problem}.") from None

    def _own_value(self, field: pa.Field, value: Any) -> pa.Array:
        if value is None:
            return pa.nulls(1, field.type)
        if field.type in (pa.string(), pa.large_string()):
            return pa.array([to_mixed_text(value) if not isinstance(value, str) else value], field.type)
        try:
            return (
                pa.array([value], field.type) if pa.types.is_nested(field.type) else pa.array([value]).cast(field.type)
            )
        except _BAD_CAST:
            # Only a rule of the user's can read it, and a rule that saw null would not object.
            if self._settings["extra_rules"]:
                raise InputError(
                    f"{_LABEL}'s {field.name} is not of the corpus's type, {field.type}. Correct it."
                ) from None
            return pa.nulls(1, field.type)


def _as_column(value: Any) -> pa.ChunkedArray:
    strings = pa.chunked_array([[_as_string(value)]], pa.string())
    return strings.cast(MIXED) if isinstance(value, list | dict) else strings


def _as_string(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list | dict):
        return dumps(value)
    try:
        return str(as_strings(pa.chunked_array([[value]]))[0].as_py() or "")
    except _BAD_CAST:
        return dumps(value)
