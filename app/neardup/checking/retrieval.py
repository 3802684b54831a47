"""Chooses the few documents and chunks that a new document must be compared with. It decides nothing about a pair."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow.compute as pc

from neardup.checking import lexical
from neardup.checking.corpus import Arrival, Corpus, Record
from neardup.checking.lexical import Scores
from neardup.checking.semantic import SemanticSearch
from neardup.checking.shelves import Shelf


@dataclass(frozen=True)
class Neighbour:
    """A document of the corpus, and which of its chunks to compare with which new ones."""

    doc_id: str
    pairs: list[tuple[Record, Record]]
    """A new chunk, and one of this document's."""
    is_rival: bool
    """The two may be duplicates as a whole."""
    is_covered: bool
    """Each chunk of either is near a chunk of the other."""


@dataclass(frozen=True)
class Neighbourhood:
    """The texts near a new document, and the documents that hold them: rivals first, and then the closest."""

    mirrors: Scores
    lexical: Scores
    semantic: Scores
    neighbours: list[Neighbour]
    has_mirror: bool
    """Some document has the same text, or nearly the same words."""


class Retriever:
    """Searches the three rungs. An earlier version of the document is never found."""

    def __init__(self, corpus: Corpus, semantic: SemanticSearch | None, settings: Mapping[str, Any]) -> None:
        self._corpus, self._semantic, self._settings = corpus, semantic, settings

    def twin(self, arrival: Arrival) -> Neighbourhood | None:
        """Only the kept document that has the very same text, if there is one. This needs no search."""
        own = arrival.document["text_hash"]
        twins = self._preferred(arrival, self._corpus.places.records("text_hash", [own]))
        if not twins or not twins[0]["kept_since"]:
            return None
        neighbours = self._neighbours(arrival, {(own, own): 1.0}, {(key, key): 1.0 for key in arrival.texts})
        return Neighbourhood(
            {}, {}, {}, [each for each in neighbours if each.doc_id == twins[0]["item_id"]], has_mirror=True
        )

    def around(self, arrival: Arrival) -> Neighbourhood:
        """What is near a document."""
        corpus, settings, own = self._corpus, self._settings, arrival.document["text_hash"]
        read_documents, read_chunks = (partial(_texts, shelf, arrival) for shelf in (corpus.documents, corpus.chunks))
        whole, whole_bands = {own: arrival.document["text"]}, {own: arrival.document_bands}
        mirrors = lexical.close_texts(whole, whole_bands, corpus.document_signatures, read_documents, settings)
        worded = lexical.close_texts(arrival.texts, arrival.text_bands, corpus.text_signatures, read_chunks, settings)
        meant = self._semantic.close_texts(arrival, worded, read_chunks) if self._semantic else {}
        links = {(key, key): 1.0 for key in arrival.texts} | worded | meant
        neighbours = self._neighbours(arrival, {(own, own): 1.0} | mirrors, links)
        return Neighbourhood(mirrors, worded, meant, neighbours, has_mirror=bool(mirrors or read_documents([own])))

    def _neighbours(self, arrival: Arrival, mirrors: Scores, links: Scores) -> list[Neighbour]:
        near: dict[str, dict[str, float]] = defaultdict(dict)
        for (own, other), score in links.items():
            near[other][own] = score
        held: dict[str, list[Record]] = defaultdict(list)
        for chunk in self._corpus.holdings.records("text_hash", near):
            held[chunk["doc_id"]].append(chunk)
        held.pop(arrival.doc_id, None)
        covering = _covering(arrival, near, held)
        rivals = self._rivals(arrival, mirrors, covering)

        leaders: dict[str, Record] = {}
        keeping = [doc_id for doc_id, chunks in held.items() if any(chunk["is_kept"] for chunk in chunks)]
        for place in self._preferred(arrival, self._corpus.places.records("item_id", keeping)):
            for chunk in held[place["item_id"]]:
                if chunk["is_kept"]:
                    leaders.setdefault(chunk["text_hash"], chunk)
        closest_first = sorted(
            leaders.values(), key=lambda chunk: (-max(near[chunk["text_hash"]].values()), chunk["chunk_id"])
        )

        own_chunks: dict[str, list[Record]] = defaultdict(list)
        for chunk in arrival.holdings:
            own_chunks[chunk["text_hash"]].append(chunk)

        def pairs(doc_id: str) -> list[tuple[Record, Record]]:
            """As in `candidate_pairs`: every copy of a text meets a leader, and rivals meet copy by copy."""
            found, seen = [], Counter[str]()
            for chunk in sorted(held[doc_id], key=lambda chunk: chunk["ordinal"]):
                occurrence = seen[chunk["text_hash"]]
                seen[chunk["text_hash"]] += 1
                for own in near[chunk["text_hash"]]:
                    if leaders.get(chunk["text_hash"]) is chunk:
                        found += [(copy, chunk) for copy in own_chunks[own]]
                    elif doc_id in covering and doc_id in rivals:
                        found += [(copy, chunk) for copy in own_chunks[own][occurrence : occurrence + 1]]
            return found

        return [
            Neighbour(doc_id, pairs(doc_id), doc_id in rivals, doc_id in rivals and doc_id in covering)
            for doc_id in dict.fromkeys([*rivals, *(chunk["doc_id"] for chunk in closest_first)])
        ]

    def _rivals(self, arrival: Arrival, mirrors: Scores, covering: Mapping[str, float]) -> list[str]:
        """Copies of one text count once. Mirrors come before documents that match only chunk by chunk."""
        places = self._corpus.places
        closeness = {other: 1 + score for (_, other), score in mirrors.items()}
        for place in places.records("item_id", covering):
            closeness.setdefault(place["text_hash"], covering[place["item_id"]])
        leaders: dict[str, str] = {}
        for place in self._preferred(arrival, places.records("text_hash", closeness)):
            leaders.setdefault(place["text_hash"], place["item_id"])
        return [leaders[key] for key in sorted(leaders, key=lambda key: -closeness[key])]

    def _preferred(self, arrival: Arrival, places: list[Record]) -> list[Record]:
        """In keeper order, with the new document's own scope first."""
        others = self._corpus.ranked(place for place in places if place["item_id"] != arrival.doc_id)
        if "other_scope" not in self._settings["active_rules"]:
            return others
        return sorted(others, key=lambda place: place["scope"] != arrival.document["scope"])


def _texts(shelf: Shelf, arrival: Arrival, hashes: Collection[str]) -> dict[str, str]:
    """Those of the texts that another document still has, by hash."""
    found = shelf.find("text_hash", hashes).select(["doc_id", "text_hash", "text"])
    found = found.filter(pc.not_equal(found["doc_id"], arrival.doc_id))
    return dict(zip(found["text_hash"].to_pylist(), found["text"].to_pylist(), strict=True))


def _covering(
    arrival: Arrival, near: Mapping[str, Mapping[str, float]], held: Mapping[str, list[Record]]
) -> dict[str, float]:
    """The documents that `covered_documents` would pair with the new one, each with the score of its weakest match."""
    needed = {chunk["text_hash"] for chunk in arrival.holdings if chunk["is_needed"]}
    covering = {}
    for doc_id, chunks in held.items():
        if needed and 0 < chunks[0]["needed_count"] == sum(chunk["is_needed"] for chunk in chunks):
            weakest = min(max(near[chunk["text_hash"]].get(own, 0) for chunk in chunks) for own in needed)
            if weakest:
                covering[doc_id] = weakest
    return covering
