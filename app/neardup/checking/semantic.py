"""Finds the texts whose vectors are near those of a new document's chunks."""

from collections.abc import Mapping

import numpy as np

from neardup.checking.corpus import Arrival
from neardup.checking.lexical import ReadTexts, Scores
from neardup.checking.shelves import Shelf
from neardup.checking.snapshot import Snapshot, damaged
from neardup.checking.spaces import Space
from neardup_udfs.embedding.encoders import unit
from neardup_udfs.errors import InputError
from neardup_udfs.runtime import Runtime
from neardup_udfs.search.update import usable


class SemanticSearch:
    """With the screen on, a text is embedded only once it has a plausible neighbour, as in a build."""

    def __init__(self, snapshot: Snapshot, runtime: Runtime) -> None:
        self._settings, self._floor = snapshot.row("settings"), snapshot.row("search_floor")
        self._runtime = runtime
        if not self._settings["has_vectors"] and runtime.model.fingerprint != self._settings["model_key"]:
            raise InputError(f"The model {runtime.model.name} has changed since the last run. Run neardup again.")
        self._model = Space(runtime.index("model"), Shelf(snapshot.tables["vector_keys"]))
        if len(snapshot.tables["vector_keys"]) and not len(runtime.index("model")):
            raise damaged(runtime.workspace, "The vector index")
        self._screen: Space | None = None
        if fingerprint := snapshot.row("screen_fit")["fingerprint"]:
            if runtime.screen.fingerprint != fingerprint or not len(runtime.index(fingerprint)):
                raise damaged(runtime.workspace, "The screen")
            self._screen = Space(runtime.index(fingerprint))

    def close_texts(self, arrival: Arrival, lexical: Scores, read: ReadTexts) -> Scores:
        """The cosine of each pair that the search proposes."""
        # The progress line then appears only for a document that is slow, not for a checker that is old.
        self._runtime.embedder.expect(0)
        vectors = self._brought(arrival) if self._settings["has_vectors"] else self._embedded(arrival, lexical, read)
        nearest = self._model.enter(
            list(vectors),
            np.array(list(vectors.values())),
            self._settings["neighbours"],
            self._floor["floor"],
            self._floor["close_score"],
            self._settings["max_neighbours"],
        )
        return {(own, other): score for own, found in nearest.items() for other, score in found.items()}

    def _brought(self, arrival: Arrival) -> dict[str, np.ndarray]:
        """The line's own vector, unless it points nowhere, and those of its document's earlier lines."""
        vectors = {key: vector for key in arrival.embeddable if (vector := self._model.added(key)) is not None}
        for key, given in arrival.vectors.items():
            matrix = np.array([given], np.float32)
            if key in arrival.embeddable and usable(matrix).all():
                if any(len(vector) != len(given) for vector in vectors.values()):
                    raise InputError("The embedding's length is not that of the earlier ones. Use one model.")
                vectors[key] = unit(matrix)[0]
        return vectors

    def _embedded(self, arrival: Arrival, lexical: Scores, read: ReadTexts) -> dict[str, np.ndarray]:
        own = {key: arrival.texts[key] for key in arrival.embeddable}
        late: dict[str, str] = {}
        if self._screen:
            wanted = self._screened(self._screen, own, lexical, read)
            late = {key: wanted[key] for key in self._model.lacking([key for key in wanted if key not in own])}
            own = {key: text for key, text in own.items() if key in wanted}
        vectors = self._runtime.embedder.vectors([*own.values(), *late.values()])
        self._model.add(list(late), vectors[len(own) :])
        return dict(zip(own, vectors[: len(own)], strict=True))

    def _screened(self, screen: Space, texts: Mapping[str, str], lexical: Scores, read: ReadTexts) -> dict[str, str]:
        """The texts to embed, old and new, by hash. It must choose as the model `texts_to_embed` does."""
        if not texts:
            return {}
        k, vectors = self._settings["neighbours"], self._runtime.screen.vectors(list(texts.values()))
        plausible = screen.enter(list(texts), vectors, k, self._settings["screen_cutoff"])
        others = read({other for found in plausible.values() for other in found})
        wanted: dict[str, str] = {}
        for own, found in plausible.items():
            unsettled = {other: others[other] for other in found if other in others and (own, other) not in lexical}
            if unsettled or len(found) == k:
                wanted |= unsettled | {own: texts[own]}
        return wanted
