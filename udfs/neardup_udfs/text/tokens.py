"""Where the tokens of a text start: by a model's tokenizer, or by a plain one that needs no model."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# Scripts written without spaces, where each character counts as a word: Thai, Lao, Myanmar, Khmer, kana and Han.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"

# What the plain tokenizer allows in a chunk: about what the common 256-token models do.
PLAIN_TOKEN_LIMIT = 254

_SPACE, _LETTER, _SINGLE = 0, 1, 2
_SLICE_CHARACTERS = 20_000
_GROUP_CHARACTERS = 1_000_000


@cache
def _character_classes() -> np.ndarray:
    characters = "".join(map(chr, range(0x10000)))
    classes = np.array(
        [_LETTER if kind[0] in "LMN" else _SINGLE for kind in map(unicodedata.category, characters)], np.uint8
    )
    for pattern, kind in ((f"[{UNSPACED}]+", _SINGLE), (r"\s+", _SPACE)):
        for run in re.finditer(pattern, characters):
            classes[run.start() : run.end()] = kind
    return classes


def _plain_starts(texts: Sequence[str]) -> list[np.ndarray]:
    """A run of letters and digits is one token; so is every other visible character."""
    codes = np.frombuffer((" " + " ".join(texts)).encode("utf-32-le"), dtype=np.uint32)
    classes = _character_classes().take(codes, mode="clip")
    starts = np.flatnonzero((classes[1:] == _SINGLE) | ((classes[1:] == _LETTER) & (classes[:-1] != _LETTER)))
    offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
    edges = np.searchsorted(starts, offsets).tolist()
    return [starts[edges[index] : edges[index + 1]] - offsets[index] for index in range(len(texts))]


def _model_starts(texts: Sequence[str], tokenizer: "Tokenizer") -> list[np.ndarray]:
    encodings = tokenizer.encode_batch(list(texts), add_special_tokens=False)
    return [np.array([start for start, _ in encoding.offsets], dtype=np.int64) for encoding in encodings]


def _slices(text: str) -> Iterator[tuple[int, str]]:
    """Cut before a space, which leaves the tokens as they are and bounds the tokenizer's memory."""
    start = 0
    while len(text) - start > _SLICE_CHARACTERS:
        limit = start + _SLICE_CHARACTERS
        space = text.rfind(" ", limit - _SLICE_CHARACTERS // 2, limit)
        end = space if space > 0 else limit
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def token_counts(texts: Sequence[str], tokenizer: "Tokenizer | None") -> list[int]:
    """Each text's length in tokens. A model's tokenizer is quicker when it need not say where they are."""
    if tokenizer and max(map(len, texts), default=0) <= _SLICE_CHARACTERS:
        return [len(encoding) for encoding in tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)]
    return [len(starts) for starts in token_starts(texts, tokenizer)]


def token_starts(texts: Sequence[str], tokenizer: "Tokenizer | None") -> list[np.ndarray]:
    """The character offset of each token, for each text. Without a tokenizer, tokens are words and signs."""
    found: list[list[np.ndarray]] = [[] for _ in texts]
    group: list[tuple[int, int, str]] = []

    def flush() -> None:
        pieces = [piece for _, _, piece in group]
        starts = _model_starts(pieces, tokenizer) if tokenizer else _plain_starts(pieces)
        for (index, offset, _), piece_starts in zip(group, starts, strict=True):
            found[index].append(piece_starts + offset if offset else piece_starts)
        group.clear()

    size = 0
    for index, text in enumerate(texts):
        for offset, piece in _slices(text):
            group.append((index, offset, piece))
            size += len(piece)
            if size > _GROUP_CHARACTERS:
                flush()
                size = 0
    flush()
    return [parts[0] if len(parts) == 1 else np.concatenate(parts) for parts in found]
