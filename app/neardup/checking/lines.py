"""Turns a document as the caller gives it into a row of `input_rows`, with the readers that a build uses."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import limits
from neardup_udfs.inputs.columns import PREFIX, STRING_ROLES, find_roles, has_column, safe_names
from neardup_udfs.inputs.dates import as_timestamps
from neardup_udfs.inputs.implied_columns import with_nested
from neardup_udfs.inputs.json_values import dumps, to_mixed_text
from neardup_udfs.inputs.values import BadValueError, as_floats, as_integers, as_strings, as_vectors, trimmed

_LABEL = "The document"
_READERS: dict[str, Callable[[pa.ChunkedArray], Any]] = dict.fromkeys(("doc_id", *STRING_ROLES), trimmed) | {
    "created_at": as_timestamps,
    "priority": as_floats,
    "ordinal": as_integers,
    "embedding": as_vectors,
}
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
        self._own = {field.name.casefold(): field for field in schema if not field.name.startswith(PREFIX)}

    def read(self, document: Mapping[str, Any]) -> Line:
        """Check a document, and find what each of its values is."""
        if not isinstance(document, Mapping):
            raise InputError('A document must be an object, such as {"doc_id": "a", "text": "..."}.')
        document = with_nested(document, [self._settings["id_column"], self._settings["text_column_used"]])
        names, values = [str(name) for name in document], list(document.values())
        try:
            places = self._places(names)
            text = self._text(values[places.pop("text")])
            roles = {role: self._role(role, values[place]) for role, place in places.items()} | {"text": text}
            given = dict(zip(map(str.casefold, safe_names(names)), values, strict=True))
            given |= {self._settings["text_column_used"].casefold(): text, "embedding": None}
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

    def _places(self, names: list[str]) -> dict[str, int]:
        text_column, id_column = self._settings["text_column_used"], self._settings["id_column"]
        text = next((name for name in (text_column, "text") if has_column(names, name)), None)
        if text is None:
            raise InputError(f'{_LABEL} has no "{text_column}". Put its text under that key.')
        if id_column and not has_column(names, id_column):
            id_column = "doc_id" if has_column(names, "doc_id") else None
        places = find_roles(names, _LABEL, id_column, text)
        if self._settings["id_column"] and not id_column:
            places.pop("doc_id", None)
        return places

    def _text(self, value: Any) -> str:
        if isinstance(value, list | dict):
            raise InputError(f"{_LABEL}'s text is a list or an object. Join it into one string.")
        text = _as_string(value) or ""
        limits.check_document(len(text.encode()), _LABEL)
        return text

    def _role(self, role: str, value: Any) -> Any:
        if role == "embedding" and hasattr(value, "tolist"):
            value = value.tolist()
        try:
            return _READERS[role](pa.chunked_array([[_as_string(value)]], pa.string()))[0].as_py()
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


def _as_string(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list | dict):
        return dumps(value)
    try:
        return str(as_strings(pa.chunked_array([[value]]))[0].as_py() or "")
    except _BAD_CAST:
        return dumps(value)
