"""Counts a model's tokens in texts, several times faster than its tokenizer, by tokenising each word only once."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from neardup_udfs.embedding import Model

_REMEMBERED_WORDS = 500_000
_TEXTS_AT_ONCE = 1024


class TokenCounter:
    """Words are what white space separates. Safe to call from several threads."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._vocabulary_size = model.tokenizer.get_vocab_size()
        self._words: dict[str, bytes] = {}  # each word's token ids, as packed int32

    def count(self, texts: Sequence[str]) -> sparse.csr_array:
        """A row for each text and a column for each token id."""
        packed: list[bytes] = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            packed += self._token_ids(texts[start : start + _TEXTS_AT_ONCE])
        ids = np.frombuffer(bytearray().join(packed), np.int32)
        starts = np.cumsum([0, *map(len, packed)]) // ids.itemsize
        shape = len(texts), self._vocabulary_size
        counts = sparse.csr_array((np.ones(len(ids), np.float32), ids, starts), shape=shape)
        counts.sum_duplicates()
        return counts

    def _token_ids(self, texts: Sequence[str]) -> list[bytes]:
        if len(self._words) > _REMEMBERED_WORDS:
            self._words = {}
        known = self._words
        split = [text.split() for text in texts]
        new = [word for word in set(chain.from_iterable(split)) if word not in known]
        # Byte-level vocabularies mark the start of a word with the space before it.
        for word, ids in zip(new, self._model.token_ids([f" {word}" for word in new]), strict=True):
            known[word] = np.array(ids, np.int32).tobytes()
        return [b"".join(map(known.__getitem__, words)) for words in split]
