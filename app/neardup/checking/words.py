"""How many documents have a word, which tells a typo from a change. Counted on first need."""

from collections import Counter
from collections.abc import Mapping

import pyarrow as pa

from neardup.checking.plans import Plan
from neardup.checking.snapshot import Model

_COLUMNS = ["doc_id", "text_hash", "text"]
_DOCUMENTS_AT_ONCE = 10_000


class WordCounts:
    """The model `word_counts`, over the corpus and the documents checked since. Each distinct text counts once."""

    def __init__(self, models: Mapping[str, Model], documents: pa.Table) -> None:
        self._waiting = [documents.select(_COLUMNS)]
        inputs = {"documents": self._waiting[0].schema}
        self._plan = Plan(models, inputs=inputs, constants={}, adapted={}, outputs=["word_counts"])
        self._counts: Counter[str] = Counter()
        self._counted: set[str] = set()

    def add(self, documents: pa.Table) -> None:
        """Count these documents too."""
        self._waiting.append(documents.select(_COLUMNS))

    def count(self, word: str) -> int:
        """The number of documents that have a word."""
        if self._waiting:
            waiting = pa.concat_tables(self._waiting, promote_options="permissive")
            for start in range(0, len(waiting), _DOCUMENTS_AT_ONCE):
                self._count(waiting.slice(start, _DOCUMENTS_AT_ONCE))
            self._waiting = []
        return self._counts[word]

    def _count(self, documents: pa.Table) -> None:
        hashes = documents["text_hash"].to_pylist()
        fresh = documents.filter(pa.array([key not in self._counted for key in hashes], pa.bool_()))
        counts = self._plan.run({"documents": fresh})["word_counts"]
        self._counts.update(dict(zip(counts["word"].to_pylist(), counts["document_count"].to_pylist(), strict=True)))
        self._counted.update(hashes)
