"""Names a new document, and has the project's corpus models chunk it."""

from collections.abc import Mapping
from itertools import count
from typing import Any

import pyarrow as pa

from neardup.checking.corpus import Arrival, Corpus
from neardup.checking.lines import Line, LineReader
from neardup.checking.plans import Plan
from neardup.checking.snapshot import Snapshot
from neardup_udfs.text import shingles

_OUTPUTS = ("documents", "chunks", "embeddable_texts", "pure_chunks")
_ADAPTED = {"pure_chunks": "select passage_id from {passage_boilerplate} where is_pure"}
_APART = "input:"


class Intake:
    """Lines that share a `doc_id` and carry an `ordinal` or a `chunk_id` add up to one document."""

    def __init__(self, snapshot: Snapshot, corpus: Corpus, constants: Mapping[str, str]) -> None:
        self._corpus = corpus
        self._settings = snapshot.row("settings")
        self.reader = LineReader(corpus.input_rows.schema, self._settings)
        inputs = {"input_rows": corpus.input_rows.schema, "boilerplate_lines": corpus.boilerplate_lines.schema}
        self._plan = Plan(snapshot.models, inputs=inputs, constants=constants, adapted=_ADAPTED, outputs=_OUTPUTS)
        self._row_numbers = count(-1, -1)
        self._given_ids: dict[str, str] = {}

    def given_id(self, doc_id: str) -> str:
        """A document's id as its caller wrote it."""
        return self._given_ids.get(doc_id, doc_id)

    def read(self, line: Line, default_id: str) -> Arrival:
        """The document that a line is, or is the latest part of."""
        roles = line.roles
        doc_id = self._doc_id(roles["doc_id"] or roles["chunk_id"], default_id)
        row = self.reader.row(
            line,
            row=next(self._row_numbers),
            doc_id=doc_id,
            has_id=bool(roles["doc_id"] or roles["chunk_id"]),
            chunk_id=self._chunk_id(roles, doc_id),
        )
        rows = pa.concat_tables([*self._other_parts(doc_id, row), row])
        families = [
            family or source or "" for family, source in zip(*_lists(rows, "_nd_family", "_nd_source"), strict=True)
        ]
        lines = self._corpus.boilerplate(families, rows["_nd_text"].to_pylist())
        made = self._plan.run(
            {"input_rows": rows, "boilerplate_lines": lines}, () if len(lines) else ["passage_boilerplate"]
        )

        [document] = (
            made["documents"].select(["doc_id", "text", "text_hash", "scope", "priority", "is_reference"]).to_pylist()
        )
        texts = dict(zip(*_lists(made["chunks"], "text_hash", "text"), strict=True))
        document_bands, *text_bands = shingles.band_hashes([document["text"], *texts.values()]).to_pylist()
        return Arrival(
            input_rows=rows,
            documents=self._corpus.documents.conform(made["documents"]),
            chunks=self._corpus.chunks.conform(made["chunks"]),
            document=document,
            texts=texts,
            embeddable=made["embeddable_texts"]["text_hash"].to_pylist(),
            vectors={
                key: roles["embedding"] for key, text in texts.items() if text == roles["text"] and roles["embedding"]
            },
            pure_boilerplate=set(made["pure_chunks"]["passage_id"].to_pylist()),
            document_bands=document_bands,
            text_bands=dict(zip(texts, text_bands, strict=True)),
        )

    def _other_parts(self, doc_id: str, row: pa.Table) -> list[pa.Table]:
        """Rows are numbered from -1 downwards here, which tells them from those of the published document."""
        if (part := _part(row)) is None:
            return []
        earlier = self._corpus.input_rows.find("_nd_doc_id", [doc_id])
        rows = [earlier.slice(place, 1) for place, number in enumerate(earlier["_nd_row"].to_pylist()) if number < 0]
        return [each for each in rows if _part(each) not in (None, part)]

    def _doc_id(self, given: str | None, default_id: str) -> str:
        """Only a document that is given its id edits another, and none edits a reference."""
        name = doc_id = given or default_id
        while (place := self._corpus.place(doc_id)) and (place["is_reference"] or not given):
            doc_id = _APART + doc_id
        if doc_id != name:
            self._given_ids[doc_id] = name
        return doc_id

    def _chunk_id(self, roles: Mapping[str, Any], doc_id: str) -> str | None:
        chunk_id: str | None = roles["chunk_id"]
        if not chunk_id and roles["embedding"] and (self._settings["has_vectors"] or self._settings["quick"]):
            chunk_id = doc_id if roles["ordinal"] is None else f"{doc_id}#{roles['ordinal']}"
        while chunk_id and any(
            each["doc_id"] != doc_id for each in self._corpus.holdings.records("chunk_id", [chunk_id])
        ):
            chunk_id = _APART + chunk_id
        return chunk_id


def _part(row: pa.Table) -> str | int | None:
    return row["_nd_chunk_id"][0].as_py() or row["_nd_ordinal"][0].as_py()


def _lists(table: pa.Table, *names: str) -> list[list[Any]]:
    return [table[name].to_pylist() for name in names]
