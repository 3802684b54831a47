"""The index of whole documents, together with those that `neardup check` has asked about since it was built."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse

from neardup_udfs.search.index import VectorIndex
from neardup_udfs.search.profiles import Profile
from neardup_udfs.search.terms import HASHED_COLUMNS
from neardup_udfs.search.wholes import NEAREST, Neighbour, Whole, WholeIndex

_REMEMBERED_ROWS = 4096


class GrowingWholeIndex(WholeIndex):
    """A text that is searched for joins the index, in memory. Its terms are weighted by the rarities of the build."""

    def __init__(self, wholes: Sequence[Whole], vectors: VectorIndex) -> None:
        super().__init__(wholes, vectors)
        self._added: dict[str, Whole] = {}
        self._added_rows = {name: sparse.csr_array((0, HASHED_COLUMNS), dtype=np.float32) for name in self._kinds}
        self._hashed = lru_cache(_REMEMBERED_ROWS)(self._hash)

    def neighbours(self, queries: Sequence[Whole]) -> list[list[Neighbour]]:
        """Each query's nearest texts among those of the build, and among those added."""
        for whole in queries:
            if whole["text_hash"] not in self._rows and whole["text_hash"] not in self._added:
                self._added[whole["text_hash"]] = whole
                for name, row in self._hashed(whole["text"], whole["title"]).items():
                    self._added_rows[name] = sparse.vstack([self._added_rows[name], row], format="csr")
        # Whichever of its copies is at hand, a text is searched as it first came.
        asked = [{**self._first(whole["text_hash"]), "paired_with": whole["paired_with"]} for whole in queries]
        lists = super().neighbours(asked)
        return [a + b for a, b in zip(lists, self._among_added(asked), strict=True)] if self._added and asked else lists

    def _first(self, text_hash: str) -> Whole:
        return self._added.get(text_hash) or self._wholes[self._rows[text_hash]]

    def _hash(self, text: str, title: str | None) -> dict[str, sparse.csr_array]:
        profile = Profile.of(text, title, self._serial)
        return {name: self._terms[name].hashed_rows([terms(profile)]) for name, terms in self._kinds.items()}

    def _among_added(self, queries: Sequence[Whole]) -> list[list[Neighbour]]:
        added = list(self._added.values())
        rows = [self._hashed(whole["text"], whole["title"]) for whole in queries]
        by_terms = [
            (self._added_rows[name] @ sparse.vstack([each[name] for each in rows], format="csr").T).toarray()
            for name in self._kinds
        ]
        by_meaning = np.full(by_terms[0].shape, np.nan)
        sides = [
            [place for place, whole in enumerate(side) if whole["vector"] is not None] for side in (added, queries)
        ]
        if all(sides):
            a, b = (
                np.stack([side[at]["vector"] for at in places])
                for side, places in zip((added, queries), sides, strict=True)
            )
            by_meaning[np.ix_(*sides)] = a @ b.T

        lists = []
        for whole, scores in zip(queries, np.array([by_meaning, *by_terms], float).round(5).T, strict=True):
            scope = whole["scope_key"]
            is_met = [
                other["text_hash"] != whole["text_hash"] and (scope is None or other["scope_key"] in (scope, None))
                for other in added
            ]
            alike = np.nan_to_num(scores) * np.array(is_met)[:, None]
            best = np.argsort(-alike, axis=0, kind="stable")[:NEAREST]
            chosen = set(best[np.take_along_axis(alike, best, axis=0) > 0].tolist())
            chosen |= {row for row, other in enumerate(added) if other["text_hash"] in (whole["paired_with"] or ())}
            lists.append([_neighbour(added[row], *scores[row].tolist()) for row in sorted(chosen)])
        return lists


def _neighbour(whole: Whole, cosine: float, *by_terms: float) -> Neighbour:
    return Neighbour.of(whole, None if np.isnan(cosine) else cosine, by_terms)
