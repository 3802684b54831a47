"""Finds the texts whose vectors are near a new one's, in the build's indexes and among those embedded since."""

from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from neardup.checking.corpus import Arrival
from neardup.checking.lexical import Scores
from neardup.checking.shelves import Shelf
from neardup.checking.snapshot import Snapshot, damaged
from neardup_udfs.embedding.encoders import unit
from neardup_udfs.errors import InputError
from neardup_udfs.functions.vector import rounded
from neardup_udfs.runtime import Runtime
from neardup_udfs.search import VectorIndex
from neardup_udfs.search.update import usable

Neighbours = dict[str, float]


class _Space:
    """An index on disk, and the vectors that it lacks."""

    def __init__(self, index: VectorIndex, keys: Shelf | None = None) -> None:
        self._index, self._keys = index, keys
        self._rows: dict[str, int] = {}
        self._hashes: list[str] = []
        self._matrix = np.empty((0, 0), np.float32)

    def __contains__(self, text_hash: str) -> bool:
        return text_hash in self._rows or (
            self._keys is not None and len(self._keys.find("text_hash", [text_hash])) > 0
        )

    def add(self, hashes: Sequence[str], vectors: np.ndarray) -> None:
        for text_hash, vector in zip(hashes, vectors, strict=True):
            if text_hash not in self._rows:
                if len(self._hashes) == len(self._matrix):
                    self._matrix = np.resize(self._matrix, (2 * len(self._matrix) + 64, len(vector)))
                self._rows[text_hash] = len(self._hashes)
                self._hashes.append(text_hash)
            self._matrix[self._rows[text_hash]] = vector

    def search(self, vectors: np.ndarray, k: int, floor: float, close: float = 2.0, max_k: int = 0) -> list[Neighbours]:
        """Each vector's neighbours by text hash, best first."""
        lists = self._index.search(vectors, k, floor, close=close, max_k=max_k)
        if self._keys is not None:
            known = self._keys.records("vector_key", {key for found in lists for key, _ in found})
            hashes = {entry["vector_key"]: entry["text_hash"] for entry in known}
            lists = [[(hashes[key], score) for key, score in found if key in hashes] for found in lists]
        if self._hashes:
            for found, scores in zip(lists, vectors @ self._matrix[: len(self._hashes)].T, strict=True):
                found += [(self._hashes[row], float(scores[row])) for row in np.flatnonzero(scores >= floor)]
        ordered = [sorted(found, key=lambda entry: (-entry[1], entry[0])) for found in lists]
        return [dict(found) for found in rounded(ordered)]


class SemanticSearch:
    """With the screen on, a text is embedded only once it has a plausible neighbour, as in a build."""

    def __init__(self, snapshot: Snapshot, runtime: Runtime) -> None:
        self._settings, self._floor = snapshot.row("settings"), snapshot.row("search_floor")
        self._runtime = runtime
        self._dimensions: int | None = None
        self._model = _Space(runtime.index("model"), Shelf(snapshot.tables["vector_keys"]))
        if len(snapshot.tables["vector_keys"]) and not len(runtime.index("model")):
            raise damaged(runtime.workspace, "The vector index")
        self._screen: _Space | None = None
        if fingerprint := snapshot.row("screen_fit")["fingerprint"]:
            if runtime.screen.fingerprint != fingerprint or not len(runtime.index(fingerprint)):
                raise damaged(runtime.workspace, "The screen")
            self._screen = _Space(runtime.index(fingerprint))

    def close_texts(
        self,
        arrival: Arrival,
        lexical: Scores,
        brought: Mapping[str, list[float]],
        read: Callable[[Collection[str]], dict[str, str]],
    ) -> Scores:
        """The cosine of each pair that the search proposes. `brought` has the caller's own vectors by text hash."""
        if self._settings["has_vectors"]:
            hashes = [key for key in arrival.embeddable if key in brought]
            vectors = self._checked([brought[key] for key in hashes])
        else:
            wanted = self._screened(arrival, lexical, read) if self._screen else {}
            hashes = [key for key in arrival.embeddable if key in wanted or not self._screen]
            late = [key for key in wanted if key not in arrival.texts and key not in self._model]
            vectors = self._runtime.embedder.vectors(
                [arrival.texts[key] for key in hashes] + [wanted[key] for key in late]
            )
            self._model.add(late, vectors[len(hashes) :])
            vectors = vectors[: len(hashes)]
        if not hashes:
            return {}

        k, max_k, close = self._settings["neighbours"], self._settings["max_neighbours"], self._floor["close_score"]
        lists = self._model.search(vectors, k + 1, self._floor["floor"], close, max_k + 1)
        self._model.add(hashes, vectors)
        return {
            (own, other): score
            for own, found in zip(hashes, lists, strict=True)
            for place, (other, score) in enumerate(entry for entry in found.items() if entry[0] != own)
            if place < (max_k if score >= close else k)
        }

    def _checked(self, vectors: list[list[float]]) -> np.ndarray:
        """The caller's vectors at unit length. One that points nowhere becomes zero, and finds nothing."""
        if not vectors:
            return np.empty((0, 0), np.float32)
        if self._dimensions and (lengths := set(map(len, vectors)) - {self._dimensions}):
            raise InputError(
                f"The embedding has length {lengths.pop()}, not {self._dimensions}. Use the corpus's model."
            )
        matrix = np.array(vectors, np.float32)
        return unit(np.where(usable(matrix)[:, None], matrix, 0))

    def _screened(
        self, arrival: Arrival, lexical: Scores, read: Callable[[Collection[str]], dict[str, str]]
    ) -> dict[str, str]:
        """The texts to embed, old and new, by hash. It must choose as the model `texts_to_embed` does."""
        assert self._screen
        k, hashes = self._settings["neighbours"], arrival.embeddable
        vectors = self._runtime.screen.vectors([arrival.texts[key] for key in hashes])
        lists = self._screen.search(vectors, k + 1, self._settings["screen_cutoff"]) if hashes else []
        self._screen.add(hashes, vectors)
        plausible = {
            own: [other for other in found if other != own][:k] for own, found in zip(hashes, lists, strict=True)
        }
        others = read({other for found in plausible.values() for other in found})
        wanted = {}
        for own, found in plausible.items():
            unsettled = {other: others[other] for other in found if other in others and (own, other) not in lexical}
            if unsettled or len(found) == k:
                wanted |= unsettled | {own: arrival.texts[own]}
        return wanted
