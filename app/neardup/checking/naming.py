"""Gives a new document and its chunks their ids, and finds the earlier lines that are parts of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

import pyarrow as pa

from neardup.checking.corpus import Corpus
from neardup.checking.lines import Line, LineReader
from neardup_udfs.building.snapshot import INPUT, KEEPERS
from neardup_udfs.inputs.columns import PREFIX

_APART = "input:"


@dataclass(frozen=True)
class Arrival:
    """A document with its rows of `input_rows`."""

    doc_id: str
    row: dict[str, Any]
    """The standard columns of its latest part, by role."""
    rows: pa.Table

    @property
    def names(self) -> set[str]:
        """The ids that it brings."""
        return {self.doc_id, self.row["chunk_id"] or self.doc_id}


class Naming:
    """Lines that share a `doc_id` and carry an `ordinal` or a `chunk_id` add up to one document."""

    def __init__(self, corpus: Corpus, settings: Mapping[str, Any]) -> None:
        self._corpus, self._settings = corpus, settings
        self.reader = LineReader(corpus.tables[INPUT].schema, settings)
        self._row_numbers = count(-1, -1)
        self._given_ids: dict[str, str] = {}

    def given_id(self, doc_id: str) -> str:
        """A document's id as its caller wrote it."""
        return self._given_ids.get(doc_id, doc_id)

    def arrival(self, line: Line, default_id: str) -> Arrival:
        """The document that a line is, or is the latest part of."""
        given = line.roles["doc_id"] or line.roles["chunk_id"]
        doc_id = self._doc_id(given, default_id)
        chunk_id = self._chunk_id(line.roles, doc_id)
        named = {"row": next(self._row_numbers), "doc_id": doc_id, "has_id": bool(given), "chunk_id": chunk_id}
        row = self.reader.row(line, **named)
        roles = {name: value for name, value in (line.roles | named).items() if PREFIX + name in row.column_names}
        return Arrival(doc_id, roles, pa.concat_tables([*self._other_parts(doc_id, row), row]))

    def _other_parts(self, doc_id: str, row: pa.Table) -> list[pa.Table]:
        """Rows are numbered from -1 downwards here, which tells them from those of the published document."""
        if (part := _part(row)) is None:
            return []
        earlier = self._corpus.tables[INPUT].find("_nd_doc_id", [doc_id])
        rows = [earlier.slice(place, 1) for place, number in enumerate(earlier["_nd_row"].to_pylist()) if number < 0]
        return [each for each in rows if _part(each) not in (None, part)]

    def _doc_id(self, given: str | None, default_id: str) -> str:
        """Only a document that is given its id edits another, and none edits a reference."""
        name = doc_id = given or default_id
        while self._corpus.tables[KEEPERS].has("item_id", [doc_id]) and any(
            each["is_reference"] or not given for each in self._corpus.standings("item_id", [doc_id], "document")
        ):
            doc_id = _APART + doc_id
        if doc_id != name:
            self._given_ids[doc_id] = name
        return doc_id

    def _chunk_id(self, roles: Mapping[str, Any], doc_id: str) -> str | None:
        chunk_id: str | None = roles["chunk_id"]
        if not chunk_id and roles["embedding"] and (self._settings["has_vectors"] or self._settings["quick"]):
            chunk_id = doc_id if roles["ordinal"] is None else f"{doc_id}#{roles['ordinal']}"
        while chunk_id and any(
            each["doc_id"] != doc_id for each in self._corpus.standings("item_id", [chunk_id], "chunk")
        ):
            chunk_id = _APART + chunk_id
        return chunk_id


def _part(row: pa.Table) -> str | int | None:
    return row["_nd_chunk_id"][0].as_py() or row["_nd_ordinal"][0].as_py()
