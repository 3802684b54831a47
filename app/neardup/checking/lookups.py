"""Settles, from the indexes alone, a document that the SQL would pair with nothing, or only with its twin."""

import hashlib
from collections.abc import Hashable, Mapping
from typing import Any
from uuid import UUID

from neardup.checking.answers import NO_MATCH, Answer
from neardup.checking.corpus import Corpus, Record
from neardup.checking.naming import Arrival
from neardup_udfs.building.snapshot import INPUT, KEEPERS, Snapshot
from neardup_udfs.inputs.columns import PREFIX
from neardup_udfs.text import chunking, shingles

_SIGNED = ("document_signatures", "text_signatures")
# No built-in rule objects to identical documents for these, and none moves a new document ahead of a keeper.
_IDLE = ("row", "doc_id", "has_id", "is_reference", "text", "source", "family", "created_at", "batch_id")
# A rule may object to a text under this many characters for each of `min_tokens`, as a stand-in.
_CHARACTERS_A_TOKEN = 5


class Lookups:
    """Wherever a rule could have a say, or a search needs more than words, it leaves the document to the SQL."""

    def __init__(self, snapshot: Snapshot, corpus: Corpus, settings: Mapping[str, Any]) -> None:
        self._corpus, self._settings = corpus, settings
        [wholes] = snapshot.tables["whole_search"].to_pylist()
        searches_wholes = wholes["is_on"] and (wholes["can_merge"] or settings["support"] == "none")
        self._words_suffice = settings["quick"] and not searches_wholes and not settings["strip_boilerplate"]
        has_own_models = any(
            name.startswith("model.") or node.meta.get("is_yours") for name, node in snapshot.nodes.items()
        )
        has_answers_on_twins = any(key[:16] == key[16:] for key in snapshot.tables["overrides"]["pair_key"].to_pylist())
        self._twins_merge = not (has_own_models or settings["extra_rules"] or settings["keep"] or has_answers_on_twins)
        # The hashes and bands of the documents that are not in the corpus yet, or None if some are unknown.
        self._unseen: set[Hashable] | None = set()
        self._edited: set[str] = set()

    def settle(self, arrival: Arrival) -> Answer | None:
        """The answer, with the corpus's ids, if the indexes give it. Call `forget` once all are in the corpus."""
        row, earlier = arrival.row, self._unseen
        is_plain = len(arrival.rows) == 1 and not any(row[role] is not None for role in ("chunk_id", "embedding"))
        is_edit = self._corpus.tables[KEEPERS].has("item_id", [arrival.doc_id])
        whole = _hashed(row["text"])
        hashes, bands = self._keys(row["text"]) if is_plain and self._words_suffice else ({whole}, set())
        if is_plain and not is_edit and earlier is not None and earlier.isdisjoint(hashes | bands):
            if twin := self._twin(row, whole):
                return Answer(
                    arrival.doc_id, "duplicate", twin, 1.0, "exact", "as whole documents, the texts are identical"
                )
            tables = self._corpus.tables
            has_neighbour = not self._words_suffice or tables[KEEPERS].has("text_hash", hashes)
            if not has_neighbour and not any(tables[name].has("bands", bands) for name in _SIGNED):
                earlier.update(hashes, bands)
                return Answer(arrival.doc_id, "new", None, None, None, NO_MATCH)
        if is_edit:
            self._edited.add(arrival.doc_id)
        if earlier is not None and is_plain and self._words_suffice:
            earlier.update(hashes, bands)
        else:
            self._unseen = None
        return None

    def forget(self) -> None:
        """Note that the corpus now has every document that came."""
        self._unseen, self._edited = set(), set()

    def _keys(self, text: str) -> tuple[set[str], set[int]]:
        """The hashes and the bands of a text and of its chunks, as the models make them."""
        [spans] = chunking.chunks([text], None, self._settings["chunk_limit"], self._settings["overlap"])
        texts = list({text, *(text[span.start : span.end] for span in spans)})
        return set(map(_hashed, texts)), set(shingles.band_hashes(texts).flatten().to_pylist())

    def _twin(self, row: Record, whole: str) -> str | None:
        """The one kept document with this text, if nothing that a rule reads tells the two apart."""
        is_short = len(row["text"].strip()) < max(1, _CHARACTERS_A_TOKEN * self._settings["min_tokens"])
        if (
            not self._twins_merge
            or is_short
            or row["ordinal"] is not None
            or not self._corpus.tables[KEEPERS].has("text_hash", [whole])
        ):
            return None
        kept = [
            each["doc_id"] for each in self._corpus.standings("text_hash", [whole], "document") if each["kept_since"]
        ]
        if (
            len(kept) != 1
            or kept[0] in self._edited
            or self._corpus.tables["oversized_texts"].has("text_hash", [whole])
        ):
            return None
        [twin, *other_parts] = self._corpus.tables[INPUT].find(f"{PREFIX}doc_id", kept).to_pylist()
        differing = {role for role, value in row.items() if value != twin[PREFIX + role]} - {*_IDLE, "ordinal"}
        if row["title"] is None:
            differing.discard("title")
        if (row["priority"] or 0) <= (twin[f"{PREFIX}priority"] or 0):
            differing.discard("priority")
        return None if differing or other_parts else str(kept[0])


def _hashed(text: str) -> str:
    """As the macro `text_hash` has it."""
    return str(UUID(bytes=hashlib.sha256(text.encode()).digest()[:16]))
