"""Makes a row's text from its fields or its chat, and gathers the other columns that say something."""

import hashlib
import re
from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from neardup_udfs.common import fields
from neardup_udfs.inputs.columns import is_chat, is_metadata
from neardup_udfs.inputs.json_values import MIXED, dumps, from_mixed_text
from neardup_udfs.inputs.values import as_strings, trimmed

# The keys of a turn's speaker and its words, as OpenAI and ShareGPT write them.
_TURN_KEYS = (("role", "content"), ("from", "value"))
_SAME_SPEAKER = {"human": "user", "gpt": "assistant"}
_LONGEST_CELL = 2000
_BOOKKEEPING_CELL = "(?i)^(?:{})$".format(
    "|".join(
        [
            r"(?:[a-z][a-z0-9+.-]*://|www\.)\S+",
            r"(?:[a-z]:\\|\\\\)[^\n]+|[.~]{0,2}(?:/[^\s/]+){2,}/?",
            r"[^\s/]+(?:/[^\s/]+)+\.[a-z][a-z0-9]{1,4}",
            r"\d{4}-\d\d-\d\d[t ]\d\d:\d\d[\d:.+z -]*(?:utc)?",
            r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32,128}",
        ]
    )
)


def record_texts(columns: Mapping[str, pa.ChunkedArray]) -> pa.ChunkedArray:
    """Each row's text. That of one plain column is the cell as it stands."""
    pieces = []
    for name, column in columns.items():
        strings = as_strings(column)
        piece = strings if len(columns) == 1 else _headed(name, trimmed(strings))
        if is_chat(name) or column.type == MIXED or pa.types.is_nested(column.type):
            prefix = "" if len(columns) == 1 else f"{name} "
            chats = pa.array([_chat(cell, prefix) for cell in strings.to_pylist()], pa.string())
            piece = pc.coalesce(chats, piece)
        pieces.append(piece)
    return pc.fill_null(pieces[0], "") if len(pieces) == 1 else _joined(pieces)


def is_content(name: str, bookkeeping: Collection[str]) -> bool:
    """Going by its name, a column says something of its row, and not only where or when it is kept."""
    words = "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()
    matched = [each for each in bookkeeping for form in (words, f"_{words}") if fnmatchcase(form, each.lstrip("!"))]
    is_listed = bool(matched) and not any(pattern.startswith("!") for pattern in matched)
    return bool(words) and not is_listed and not is_metadata(name)


def content_cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column as strings, and null for an address, a path, an instant, a digest or a vector."""
    if pa.types.is_floating(getattr(column.type, "value_type", pa.null())) and pa.types.is_nested(column.type):
        return pa.chunked_array([pa.nulls(len(column), pa.string())])
    cells = trimmed(as_strings(column))
    if (pc.max(pc.binary_length(cells)).as_py() or 0) > _LONGEST_CELL:
        cells = pa.chunked_array([pa.array(map(_shortened, cells.to_pylist()), pa.string())])
    return pc.if_else(pc.match_substring_regex(cells, _BOOKKEEPING_CELL), None, cells)


def other_columns(cells: Mapping[str, pa.ChunkedArray], rows: int) -> pa.ChunkedArray:
    """Some `content_cells` in the form of a record, or null for a row that has none."""
    if not cells:
        return pa.chunked_array([pa.nulls(rows, pa.string())])
    return trimmed(_joined([_headed(name, cells[name]) for name in sorted(cells)]))


def _headed(name: str, values: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(fields.heading(name), pc.replace_substring(values, *fields.ESCAPE), "")


def _joined(pieces: list[pa.ChunkedArray]) -> pa.ChunkedArray:
    # Arrow's own way to skip nulls loses a row in which all are null.
    spaced = [pc.fill_null(pc.binary_join_element_wise(fields.BETWEEN, piece, ""), "") for piece in pieces]
    return pc.utf8_ltrim(pc.binary_join_element_wise(*spaced, ""), fields.BETWEEN)


def _shortened(cell: str | None) -> str | None:
    if cell is None or len(cell) <= _LONGEST_CELL:
        return cell
    return f"{cell[:200]}… #{hashlib.sha256(' '.join(cell.split()).encode()).hexdigest()[:16]}"


def _chat(cell: str | None, prefix: str) -> str | None:
    """The turns in a cell as fields, if it holds a chat."""
    turns = from_mixed_text(cell)
    if not isinstance(turns, list) or not all(isinstance(turn, dict) for turn in turns):
        return None
    found = []
    for turn in turns:
        rest = _without_nulls(turn)
        speaker, words = next((keys for keys in _TURN_KEYS if isinstance(rest.get(keys[0]), str)), (None, None))
        if speaker is None:
            return None
        role, content = rest.pop(speaker), rest.pop(words, "")
        # A tool call, a picture or a name is part of what was said.
        parts = [*(content if isinstance(content, list) else [content]), *([rest] if rest else [])]
        found.append((prefix + _SAME_SPEAKER.get(role, role), "\n".join(filter(None, map(_said, parts)))))
    return fields.join(found)


def _said(part: Any) -> str:
    if isinstance(part, dict) and "text" in part and part.keys() <= {"type", "text"}:
        part = part["text"]
    return part if isinstance(part, str) else dumps(part)


def _without_nulls(value: Any) -> Any:
    """Arrow gives each object the keys of all, in an order that depends on the other rows."""
    if isinstance(value, dict):
        return {name: _without_nulls(item) for name, item in sorted(value.items()) if item is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value
