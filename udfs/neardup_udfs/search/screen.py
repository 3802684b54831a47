"""Cheap vectors that tell which texts have any plausible neighbour, and so are worth the transformer's time."""

import hashlib
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from neardup_udfs.common.errors import InputError
from neardup_udfs.embedding import Model
from neardup_udfs.embedding.encoders import unit
from neardup_udfs.embedding.rarity import token_rarity
from neardup_udfs.search.token_counts import TokenCounter

# These were chosen together with `screen_cutoff`: after changing one, find it again with benchmarks/screen.py.
DIMENSIONS = 192
_SHORT_TOKENS = 100
_COUNT_POWER = 0.4
_RARITY_POWER = 0.5
_IDF_POWER = 0.25
_WHITENING = 0.35  # 0.5 would even out the variances completely
_STAND_INS = 2000


class Screen:
    """A weighted mean of the model's own token vectors, in fewer dimensions.

    Centring and whitening come from the vocabulary, not from the corpus. In a corpus on one subject the model scores
    every pair higher; centring on that corpus would hide this, and no single cutoff would suit all corpora.
    """

    def __init__(self, model: Model, table: np.ndarray) -> None:
        self._model_fingerprint = model.fingerprint
        self._counter = TokenCounter(model)
        # Half precision is what is saved. Rounding here makes a fitted screen and a loaded one agree exactly.
        saved = table.astype(np.float16)
        self._table = saved.astype(np.float32)
        self.fingerprint = hashlib.sha256(model.fingerprint.encode() + saved.tobytes()).hexdigest()[:16]

    @classmethod
    def fit(cls, model: Model, texts: Sequence[str]) -> Self:
        """Fit on a sample of the corpus; about 5,000 texts are enough. Their order does not matter."""
        counts = TokenCounter(model).count(sorted(set(texts)))
        return cls(model, _fit_table(model, counts))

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
            np.savez(stream, model=self._model_fingerprint, table=self._table.astype(np.float16))
        draft.replace(path)

    @property
    def dimensions(self) -> int:
        return self._table.shape[1] + 1

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector a text, whatever its batch. A text without tokens gets zeros, and so has no neighbour."""
        counts = self._counter.count(texts)
        lengths = counts.sum(axis=1)[:, None]
        # Few words are weak evidence, and cheap to embed. So the last axis, which all texts share, grows as a text
        # gets shorter: two texts of 200 tokens reach 0.90 when their means score 0.85, two of 25 tokens at 0.50.
        shared = _SHORT_TOKENS / (_SHORT_TOKENS + lengths)
        means = unit(counts.power(_COUNT_POWER) @ self._table)
        return unit(np.hstack([means * np.sqrt(1 - shared), np.sqrt(shared) * (lengths > 0)]))


def _fit_table(model: Model, counts: sparse.csr_array) -> np.ndarray:
    """One row a token, with its weight and every linear step folded in."""
    rarity = token_rarity(model.tokenizer)
    tokens = model.token_vectors[: len(rarity)].astype(np.float32)
    real = rarity > 0
    tokens -= tokens.mean(axis=0, where=real[:, None], dtype=np.float64)
    variances, axes = _principal_axes(tokens[real])
    tokens = tokens @ (axes / (variances + 0.01 * variances.mean() + 1e-12) ** _WHITENING)

    idf = np.log((counts.shape[0] + 2) / (np.bincount(counts.indices, minlength=len(tokens)) + 1))
    # Unknown tokens keep a trace of weight: texts made of nothing else are alike to the model too.
    tokens *= ((rarity + 1e-4) ** _RARITY_POWER * idf**_IDF_POWER)[:, None]

    # The sample picks the axes to keep. Tokens stand in for texts, so that a tiny sample still picks sound ones.
    stand_ins = tokens[:: max(len(tokens) // _STAND_INS, 1)]
    _, axes = _principal_axes(np.vstack([unit(counts.power(_COUNT_POWER) @ tokens), 0.1 * unit(stand_ins)]))
    table = tokens @ axes[:, : DIMENSIONS - 1]
    return table / max(np.abs(table).max(), 1e-12)


def _principal_axes(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean square along each principal axis, and the axes as columns, strongest first."""
    variances, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64) / len(rows))
    return variances[::-1].clip(0).astype(np.float32), axes[:, ::-1].astype(np.float32)
