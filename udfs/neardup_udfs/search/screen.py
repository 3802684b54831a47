"""Cheap vectors that tell which texts have any plausible neighbour, and so are worth the transformer's time."""

import hashlib
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from neardup_udfs.embedding import Model
from neardup_udfs.embedding.encoders import unit
from neardup_udfs.errors import InputError
from neardup_udfs.search.token_counts import TokenCounter

DEFAULT_CUTOFF = 0.6
DIMENSIONS = 128


class Screen:
    """A TF-IDF-weighted mean of the model's own token vectors, centred and whitened on a sample of the corpus."""

    def __init__(self, model: Model, table: np.ndarray) -> None:
        self._model_fingerprint = model.fingerprint
        self._counter = TokenCounter(model)
        # Half precision is what is saved. Rounding here makes a fitted screen and a loaded one agree exactly.
        self._saved = table.astype(np.float16)
        self._table = self._saved.astype(np.float32)
        self.fingerprint = hashlib.sha256(model.fingerprint.encode() + self._saved.tobytes()).hexdigest()[:16]

    @classmethod
    def fit(cls, model: Model, texts: Sequence[str]) -> Self:
        """Fit on a sample of the corpus; about 5,000 texts are enough. Their order does not matter."""
        counts = TokenCounter(model).count(sorted(set(texts)))
        return cls(model, _fit_table(model.token_vectors.astype(np.float32), counts))

    @classmethod
    def load(cls, model: Model, path: Path) -> Self:
        try:
            with Path(path).open("rb") as stream, np.load(stream) as saved:
                owner, table = str(saved["model"]), saved["table"]
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise InputError(f"The screen in {path} is missing or damaged. Delete it and run again.") from error
        if owner != model.fingerprint:
            raise InputError(f"The screen in {path} was fitted for another model. Delete it and run again.")
        return cls(model, table)

    def save(self, path: Path) -> None:
        path = Path(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"{path.name}.partial")
        with draft.open("wb") as stream:
            np.savez(stream, model=self._model_fingerprint, table=self._saved)
        draft.replace(path)

    @property
    def dimensions(self) -> int:
        return self._table.shape[1]

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector a text, whatever its batch. A text without tokens gets zeros, and so has no neighbour."""
        return unit(self._counter.count(texts).sqrt() @ self._table)


def _fit_table(tokens: np.ndarray, counts: sparse.csr_array) -> np.ndarray:
    """One row a token, with its weight, the centring and the whitening folded in."""
    size = counts.shape[0]
    idf = np.log((size + 2) / (np.bincount(counts.indices, minlength=len(tokens)) + 1)).astype(np.float32)
    weights = counts.sqrt().multiply(idf).tocsr()
    means = np.vstack([(weights @ tokens) / np.maximum(weights.sum(axis=1), 1e-9)[:, None], tokens[::100] / 6])
    centre = means.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(means.T))
    projection = (axes / np.sqrt(variances + 1e-3 * variances.mean()))[:, ::-1][:, :DIMENSIONS]
    table = (tokens - centre) @ projection.astype(np.float32) * idf[:, None]
    return table / np.abs(table).max()
