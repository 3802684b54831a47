"""Chooses the few documents that a new one must be compared with. It decides nothing about any pair."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow.compute as pc

from neardup.checking import lexical
from neardup.checking.corpus import Arrival, Corpus, Record
from neardup.checking.lexical import Scores
from neardup.checking.semantic import SemanticSearch
from neardup.checking.shelves import Shelf


@dataclass(frozen=True)
class Neighbourhood:
    """The texts near a new document, and who holds them. Both lists have the closest documents first."""

    mirrors: Scores
    lexical: Scores
    semantic: Scores
    rivals: list[str]
    """The documents that it may duplicate as a whole."""
    holders: list[str]
    """Other documents with a kept chunk that is near one of its own."""
    kept_chunks: set[str]


class Retriever:
    """Searches the three rungs. An earlier version of the document is never found."""

    def __init__(self, corpus: Corpus, semantic: SemanticSearch | None, settings: Mapping[str, Any]) -> None:
        self._corpus, self._semantic, self._settings = corpus, semantic, settings

    def around(self, arrival: Arrival, brought: Mapping[str, list[float]]) -> Neighbourhood:
        """What is near a document. `brought` has the caller's own vectors by text hash."""
        corpus, own = self._corpus, arrival.document["text_hash"]

        def read(shelf: Shelf, hashes: Collection[str]) -> dict[str, str]:
            found = shelf.find("text_hash", hashes).select(["doc_id", "text_hash", "text"])
            found = found.filter(pc.not_equal(found["doc_id"], arrival.doc_id))
            return dict(zip(found["text_hash"].to_pylist(), found["text"].to_pylist(), strict=True))

        def read_chunks(hashes: Collection[str]) -> dict[str, str]:
            return read(corpus.chunks, hashes)

        mirrors = lexical.close_texts(
            {own: arrival.document["text"]},
            {own: arrival.document_bands},
            corpus.document_signatures,
            lambda hashes: read(corpus.documents, hashes),
            self._settings,
        )
        worded = lexical.close_texts(
            arrival.texts, arrival.text_bands, corpus.text_signatures, read_chunks, self._settings
        )
        meant = self._semantic.close_texts(arrival, worded, brought, read_chunks) if self._semantic else {}

        links = {(key, key): 1.0 for key in arrival.texts} | worded | meant
        holdings = corpus.holdings.records("text_hash", {other for _, other in links})
        holdings = [chunk for chunk in holdings if chunk["doc_id"] != arrival.doc_id]
        rivals = self._rivals(arrival, {(own, own): 1.0} | mirrors, _covering(arrival, links, holdings))
        kept = [chunk for chunk in holdings if chunk["is_kept"]]
        holders = [doc_id for doc_id in self._holders(arrival, links, kept) if doc_id not in rivals]
        return Neighbourhood(mirrors, worded, meant, rivals, holders, {chunk["chunk_id"] for chunk in kept})

    def _rivals(self, arrival: Arrival, mirrors: Scores, covering: Mapping[str, float]) -> list[str]:
        """Copies of one text count once: the one that would be kept in this document's scope, if it has any."""
        places = self._corpus.places
        closeness = {other: 1 + score for (_, other), score in mirrors.items()}
        for place in places.records("item_id", covering):
            closeness.setdefault(place["text_hash"], covering[place["item_id"]])
        leaders: dict[str, str] = {}
        for place in self._preferred(arrival, places.records("text_hash", closeness)):
            leaders.setdefault(place["text_hash"], place["item_id"])
        return [leaders[key] for key in sorted(leaders, key=lambda key: -closeness[key])]

    def _holders(self, arrival: Arrival, links: Scores, kept: list[Record]) -> list[str]:
        places = self._preferred(arrival, self._corpus.places.records("item_id", {chunk["doc_id"] for chunk in kept}))
        order = {place["item_id"]: number for number, place in enumerate(places)}
        leaders = {
            chunk["text_hash"]: chunk["doc_id"] for chunk in sorted(kept, key=lambda chunk: -order[chunk["doc_id"]])
        }
        closest_first = sorted(links, key=lambda pair: -links[pair])
        return list(dict.fromkeys(leaders[other] for _, other in closest_first if other in leaders))

    def _preferred(self, arrival: Arrival, places: list[Record]) -> list[Record]:
        others = self._corpus.ranked(place for place in places if place["item_id"] != arrival.doc_id)
        if "other_scope" not in self._settings["active_rules"]:
            return others
        return sorted(others, key=lambda place: place["scope"] != arrival.document["scope"])


def _covering(arrival: Arrival, links: Scores, holdings: list[Record]) -> dict[str, float]:
    """The documents in which each chunk is near one of the new document's and the reverse, with the weakest score."""
    needed = {chunk["text_hash"] for chunk in arrival.holdings if chunk["is_needed"]}
    near: dict[str, dict[str, float]] = defaultdict(dict)
    for (own, other), score in links.items():
        near[other][own] = score
    held: dict[str, list[Record]] = defaultdict(list)
    for chunk in holdings:
        held[chunk["doc_id"]].append(chunk)
    covering = {}
    for doc_id, chunks in held.items():
        if needed and 0 < chunks[0]["needed_count"] == sum(chunk["is_needed"] for chunk in chunks):
            weakest = min(max(near[chunk["text_hash"]].get(own, 0) for chunk in chunks) for own in needed)
            if weakest:
                covering[doc_id] = weakest
    return covering
