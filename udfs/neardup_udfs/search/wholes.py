"""Finds the nearest whole documents by meaning, words, word pairs, character n-grams, headings and codes."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from neardup_udfs.common.fields import by_name
from neardup_udfs.search import matches, overlap, records
from neardup_udfs.search.index import VectorIndex
from neardup_udfs.search.profiles import Profile, grams, words_in
from neardup_udfs.search.terms import TermIndex

# A row of the model `whole_texts`.
Whole = Mapping[str, Any]

TERMS: dict[str, Callable[[Profile], np.ndarray]] = {
    "words": lambda profile: profile.word_hashes,
    "grams": lambda profile: grams(profile.distinct_words),
    "heading": lambda profile: grams(profile.heading),
    "codes": lambda profile: grams(profile.codes),
    "phrases": lambda profile: profile.word_pairs,
}
# Enough to know a text's sixth best match, and its best two in other sources.
NEAREST, _NEAREST_ELSEWHERE = 7, 3
_QUERIES_AT_ONCE = 256
_MOST_FIELDS, _FIELD_CHARACTERS = 8, 1000


class Neighbour(NamedTuple):
    """A text of the corpus, and its cosines with a query."""

    text_hash: str
    source: str | None
    cosine: float | None
    words: float
    grams: float
    heading: float
    codes: float
    phrases: float
    field: float
    """The highest in any one field that identifies."""

    @classmethod
    def of(cls, whole: Whole, cosine: float | None, scores: Sequence[float]) -> "Neighbour":
        """`scores` are those of TERMS, and then those of the fields."""
        words, grams, heading, codes, phrases, *fields = scores
        return cls(
            whole["text_hash"], whole["source"], cosine, words, grams, heading, codes, phrases, max([0, *fields])
        )


def _field_grams(name: str, profile: Profile) -> np.ndarray:
    return grams(words_in(profile.record.get(name, "")[:_FIELD_CHARACTERS]))


def read_wholes(table: pa.Table) -> list[Whole]:
    """The rows of a table, with each vector as an array."""
    vectors = (vector.values.to_numpy() if vector.is_valid else None for vector in table["vector"])
    rows = table.drop_columns("vector").to_pylist()
    return [row | {"vector": vector} for row, vector in zip(rows, vectors, strict=True)]


def _vector_key(whole: Whole) -> str:
    return hashlib.sha256(whole["text_hash"].encode() + whole["vector"].tobytes()).hexdigest()


def vector_batches(wholes: Sequence[Whole]) -> list[tuple[list[str], np.ndarray]]:
    """What the vector index of these texts must hold."""
    vectors = {_vector_key(whole): whole["vector"] for whole in wholes if whole["vector"] is not None}
    keys = sorted(vectors)
    return [(keys, np.stack([vectors[key] for key in keys]))] if keys else []


class WholeIndex:
    """The distinct texts of a corpus, in order of their hashes. `vectors` must hold `vector_batches` of them."""

    def __init__(self, wholes: Sequence[Whole], vectors: VectorIndex) -> None:
        self._wholes, self._vectors = wholes, vectors
        self._rows = {whole["text_hash"]: row for row, whole in enumerate(wholes)}
        self._vector_rows = {_vector_key(whole): row for row, whole in enumerate(wholes) if whole["vector"] is not None}
        self._serial = records.serial_fields([by_name(whole["text"]) for whole in wholes]) - {""}
        self._profiles = [Profile.of(whole["text"], whole["title"], self._serial) for whole in wholes]
        named = self._fields.identifying[:_MOST_FIELDS] if any(each.record for each in self._profiles) else []
        self._kinds = TERMS | {f"field {name}": partial(_field_grams, name) for name in named}
        self._terms = {
            name: TermIndex([terms(profile) for profile in self._profiles], is_whole=name == "phrases")
            for name, terms in self._kinds.items()
        }
        self._own_counts: dict[str, int] = {}
        self._numbers: dict[str | None, int] = {None: 0}
        self._sources, self._scopes = self._numbered(wholes, "source"), self._numbered(wholes, "scope_key")

    @cached_property
    def _fields(self) -> records.Fields:
        return records.Fields(self._profiles)

    def _numbered(self, wholes: Sequence[Whole], column: str) -> np.ndarray:
        return np.array([self._numbers.setdefault(whole[column], len(self._numbers)) for whole in wholes], np.int64)

    def _profile(self, whole: Whole) -> Profile:
        row = self._rows.get(whole["text_hash"])
        return Profile.of(whole["text"], whole["title"], self._serial) if row is None else self._profiles[row]

    def _own_pairs(self, whole: Whole) -> int:
        if whole["text_hash"] not in self._own_counts:
            count = overlap.own_pairs(self._profile(whole).word_pairs, self._terms["phrases"])
            self._own_counts[whole["text_hash"]] = count
        return self._own_counts[whole["text_hash"]]

    def compare(self, a: Whole, b: Whole) -> overlap.Overlap:
        """How two texts overlap."""
        own = self._own_pairs(a) + self._own_pairs(b)
        words, word_pairs = self._terms["words"], self._terms["phrases"]
        return overlap.compare(self._profile(a), self._profile(b), own, words, word_pairs, self._profiles)

    def compare_fields(self, a: Whole, b: Whole) -> tuple[bool, list[records.FieldOverlap]]:
        """Whether two texts are records, and how they agree in each field."""
        a_profile, b_profile = self._profile(a), self._profile(b)
        return bool(a_profile.record and b_profile.record), self._fields.compare(a_profile, b_profile)

    def neighbours(self, queries: Sequence[Whole]) -> list[list[Neighbour]]:
        """Each query's nearest texts in its scope under every measure, and those that its `paired_with` names."""
        blocks = (queries[start : start + _QUERIES_AT_ONCE] for start in range(0, len(queries), _QUERIES_AT_ONCE))
        return [found for block in blocks for found in self._neighbours(block)]

    def _term_rows(self, name: str, queries: Sequence[Whole], own: np.ndarray) -> sparse.csr_array:
        index, new = self._terms[name], np.flatnonzero(own < 0)
        made = index.rows_for([self._kinds[name](self._profile(queries[place])) for place in new.tolist()])
        stacked = sparse.vstack([index.rows[own[own >= 0]], made], format="csr")
        return stacked[np.argsort(np.concatenate([np.flatnonzero(own >= 0), new]))]

    def _by_meaning(self, queries: Sequence[Whole]) -> np.ndarray:
        asking = [place for place, whole in enumerate(queries) if whole["vector"] is not None]
        lists = self._vectors.search(np.array([queries[place]["vector"] for place in asking]), 2 * NEAREST, 0.0)
        found = [
            (place, self._vector_rows[key], score)
            for place, listed in zip(asking, lists, strict=True)
            for key, score in listed
            if key in self._vector_rows
        ]
        return np.array(found, matches.MATCH)

    def _neighbours(self, queries: Sequence[Whole]) -> list[list[Neighbour]]:
        own = np.array([self._rows.get(whole["text_hash"], -1) for whole in queries], np.int64)
        # An indexed text is searched as it was indexed, whichever of its copies is at hand.
        queries = [
            whole if row < 0 else {**whole, **self._wholes[row]} for whole, row in zip(queries, own, strict=True)
        ]
        sources, scopes = self._numbered(queries, "source"), self._numbered(queries, "scope_key")
        rows = {name: self._term_rows(name, queries, own) for name in self._kinds}
        paired = [
            (place, self._rows[other], 0)
            for place, whole in enumerate(queries)
            for other in whole["paired_with"] or ()
            if other in self._rows
        ]
        chosen = [np.array(paired, matches.MATCH)]
        searches = (index.nominate(rows[name], are_indexed=own >= 0) for name, index in self._terms.items())
        for found in (self._by_meaning(queries), *searches):
            # A text that is in several scopes has none of its own, and meets them all.
            scope, other_scope = scopes[found["query"]], self._scopes[found["row"]]
            is_wanted = (found["row"] != own[found["query"]]) & ((scope == other_scope) | (scope * other_scope == 0))
            ranked = matches.best([found[is_wanted]], len(self._wholes))
            is_elsewhere = sources[ranked["query"]] != self._sources[ranked["row"]]
            chosen += [matches.first(ranked, NEAREST), matches.first(ranked[is_elsewhere], _NEAREST_ELSEWHERE)]

        nominated = np.concatenate(chosen)
        query, row = np.divmod(np.unique(nominated["query"] * len(self._wholes) + nominated["row"]), len(self._wholes))
        cosines = np.array([index.cosines(rows[name], query, row) for name, index in self._terms.items()])
        lists: list[list[Neighbour]] = [[] for _ in queries]
        for place, other_row, scores in zip(query, row, cosines.T.round(5).tolist(), strict=True):
            vector, other = queries[place]["vector"], self._wholes[other_row]
            cosine = None if vector is None or other["vector"] is None else round(float(vector @ other["vector"]), 5)
            lists[place].append(Neighbour.of(other, cosine, scores))
        return lists
