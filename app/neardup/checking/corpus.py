"""The published corpus, and the documents that have been checked since."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from neardup.checking.shelves import Shelf
from neardup.checking.snapshot import Snapshot

Record = dict[str, Any]

# Where each document stands, under the column names of `stored_keepers`.
_PLACES = """
select
    item_fates.*, documents.scope, documents.is_reference, coalesce(documents.priority, 0) as priority,
    ranked_documents.keeper_rank
from item_fates
inner join documents on item_fates.item_id = documents.doc_id and item_fates.level = 'document'
inner join ranked_documents on item_fates.item_id = ranked_documents.doc_id
"""
_HOLDINGS = """
select
    chunks.chunk_id, chunks.doc_id, chunks.ordinal, chunks.text_hash,
    item_fates.kept_since is not null as is_kept,
    pure_boilerplate.passage_id is null as is_needed,
    count(*) filter (is_needed) over (partition by chunks.doc_id) as needed_count
from chunks
inner join item_fates on chunks.chunk_id = item_fates.item_id and item_fates.level = 'chunk'
left join pure_boilerplate on chunks.chunk_id = pure_boilerplate.passage_id
"""


@dataclass(frozen=True)
class Arrival:
    """A new document, as the corpus models read it."""

    input_rows: pa.Table
    documents: pa.Table
    chunks: pa.Table
    document: Record
    texts: dict[str, str]
    """Each chunk's text, by its hash."""
    embeddable: list[str]
    vectors: dict[str, list[float]]
    """The caller's own, by text hash."""
    pure_boilerplate: set[str]
    """The ids of the chunks that hold nothing else."""

    document_bands: list[int]
    text_bands: dict[str, list[int]]

    @property
    def doc_id(self) -> str:
        return str(self.document["doc_id"])

    @cached_property
    def holdings(self) -> list[Record]:
        """Its chunks without their texts, and whether a duplicate must match each."""
        chunks = self.chunks.select(["chunk_id", "doc_id", "ordinal", "text_hash"]).to_pylist()
        return [chunk | {"is_needed": chunk["chunk_id"] not in self.pure_boilerplate} for chunk in chunks]


class Corpus:
    """Each table is a shelf. A checked document is added to all of them, in place of one with its id."""

    def __init__(self, snapshot: Snapshot) -> None:
        tables = snapshot.tables
        with duckdb.connect(config={"temp_directory": ""}) as connection:
            for name in ("item_fates", "input_rows", "documents", "chunks", "ranked_documents", "pure_boilerplate"):
                connection.register(name, tables[name])
            self.places = Shelf(connection.sql(_PLACES).to_arrow_table())
            self.holdings = Shelf(connection.sql(_HOLDINGS).to_arrow_table())
            # The input's own columns may be of any type. DuckDB gives them the types that the models will return.
            self.documents = Shelf(connection.sql("from documents").to_arrow_table())
            self.input_rows = Shelf(connection.sql("from input_rows").to_arrow_table())
        self.chunks = Shelf(tables["chunks"])
        self.document_signatures = Shelf(tables["document_signatures"])
        self.text_signatures = Shelf(tables["text_signatures"])
        self.decisions = Shelf(tables["document_decisions"])
        self.boilerplate_lines = Shelf(tables["boilerplate_lines"])

        self._next_rank = len(tables["documents"]) + 1
        self._next_run = (pc.max(tables["item_fates"]["kept_since"]).as_py() or 0) + 1

    def place(self, doc_id: str) -> Record | None:
        """Where a document stands, if there is one with this id."""
        return next(iter(self.places.records("item_id", [doc_id])), None)

    def ranked(self, places: Iterable[Record]) -> list[Record]:
        """Documents in keeper order."""
        return sorted(places, key=lambda place: (not place["is_reference"], -place["priority"], place["keeper_rank"]))

    def with_arrival(self, doc_ids: Collection[str], arrival: Arrival) -> dict[str, pa.Table]:
        """`documents` and `stored_keepers` for some documents and a new one. An edit keeps its place as a keeper."""
        return {
            "documents": pa.concat_tables([self.documents.find("doc_id", doc_ids), arrival.documents]),
            "stored_keepers": self.places.find("item_id", [*doc_ids, arrival.doc_id]),
        }

    def boilerplate(self, families: Iterable[str], texts: Iterable[str]) -> pa.Table:
        """Those boilerplate lines of some families that occur in these texts. A chunk may start within a line."""
        found = self.boilerplate_lines.find("family", set(families))
        text = "\n".join(texts)
        return found.filter(pa.array([line in text for line in found["line"].to_pylist()], pa.bool_()))

    def decisions_of(self, doc_ids: Collection[str]) -> list[Record]:
        """The document pairs that one of these documents is in."""
        found = self.decisions.records("a_doc_id", doc_ids) + self.decisions.records("b_doc_id", doc_ids)
        return list({(pair["a_doc_id"], pair["b_doc_id"]): pair for pair in found}.values())

    def add(
        self, arrival: Arrival, *, keeper_id: str | None, dropped_chunks: set[str], decisions: list[Record]
    ) -> None:
        """Make a checked document part of the corpus. A later document does not displace it."""
        doc_id, document = arrival.doc_id, arrival.document
        earlier = self.place(doc_id)
        if earlier:
            for shelf in (self.documents, self.chunks, self.holdings):
                shelf.remove("doc_id", doc_id)
            self.places.remove("item_id", doc_id)
            self.input_rows.remove("_nd_doc_id", doc_id)
            self.decisions.remove("a_doc_id", doc_id)
            self.decisions.remove("b_doc_id", doc_id)
        self._next_rank += 1
        self._next_run += 1
        place = {name: document[name] for name in ("text_hash", "scope", "is_reference")} | {
            "level": "document",
            "item_id": doc_id,
            "kept_since": None if keeper_id else self._next_run,
            "canonical_id": keeper_id,
            "priority": document["priority"] or 0,
            "keeper_rank": self._next_rank,
        }
        if earlier and earlier["text_hash"] == document["text_hash"] and earlier["kept_since"] and not keeper_id:
            place |= {name: earlier[name] for name in ("kept_since", "keeper_rank")}
        self.places.add([place])
        needed_count = sum(chunk["is_needed"] for chunk in arrival.holdings)
        self.holdings.add(
            [
                chunk
                | {"is_kept": not keeper_id and chunk["chunk_id"] not in dropped_chunks, "needed_count": needed_count}
                for chunk in arrival.holdings
            ]
        )
        self.documents.add(arrival.documents)
        self.chunks.add(arrival.chunks)
        self.input_rows.add(arrival.input_rows)
        self.decisions.add([pair for pair in decisions if pair["decision"] != "distinct"])

        _sign(self.document_signatures, {document["text_hash"]: arrival.document_bands})
        _sign(self.text_signatures, arrival.text_bands)


def _sign(signatures: Shelf, bands: dict[str, list[int]]) -> None:
    known = set(signatures.find("text_hash", bands)["text_hash"].to_pylist())
    signatures.add([{"text_hash": key, "bands": each} for key, each in bands.items() if key not in known])
