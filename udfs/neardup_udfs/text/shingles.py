"""Word shingles of normalised text: their MinHash bands, and their true Jaccard similarity."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import regex
from rensa import RMinHash

from neardup_udfs.text import normalising
from neardup_udfs.text.tokens import UNSPACED

# Two texts at Jaccard 0.8 share a band with probability 1 - (1 - 0.8^6)^16, which is 99.2%.
_BANDS, _ROWS = 16, 6
# Fewer bits take less disk. With these, chance adds one pair to check for each thousand of ten million texts.
_BAND_BITS = 40
_SEED = 1
_MIX = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)
# The arrays of this much text stay in the processor's cache.
_GROUP_CHARACTERS = 200_000

_ASCII_SIGNS_TO_SPACE = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))
_OTHER_SIGNS = regex.compile(r"[^\x00-\x7f\p{L}\p{M}\p{N}]+")
_UNSPACED = regex.compile(f"[{UNSPACED}]")


def _spaced_words(text: str) -> bytes:
    text = normalising.normalised(text)
    if not text.isascii():
        text = _UNSPACED.sub(r" \g<0> ", _OTHER_SIGNS.sub(" ", text))
    return text.encode()


def _mixed(values: np.ndarray) -> np.ndarray:
    return (values ^ (values >> np.uint64(29))) * _MIX


def _hashed_words(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The hash of each word, and how many words each text has. A word is read eight bytes at a time."""
    spaced = [_spaced_words(text) for text in texts]
    joined = b" ".join([b"", *spaced, b" " * 8]).translate(_ASCII_SIGNS_TO_SPACE)
    is_letter = np.frombuffer(joined, np.uint8) != ord(" ")
    edges = np.flatnonzero(is_letter[1:] != is_letter[:-1]) + 1
    starts, lengths = edges[::2], edges[1::2] - edges[::2]
    eights = np.ndarray(len(joined) - 7, "<u8", joined, strides=1)
    words = _mixed((eights[starts] & _FIRST_BYTES.take(lengths, mode="clip")) * _MIX)

    long = np.flatnonzero(lengths > 8)
    counts = (lengths[long] - 1) // 8
    firsts = np.cumsum(counts) - counts
    offsets = 8 * (np.arange(counts.sum()) - np.repeat(firsts, counts) + 1)
    rest = eights[np.repeat(starts[long], counts) + offsets]
    rest &= _FIRST_BYTES.take(np.repeat(lengths[long], counts) - offsets, mode="clip")
    words[long] += np.add.reduceat(_mixed(_mixed(rest * _MIX + offsets.astype(np.uint64))), firsts)
    return words, np.diff(starts.searchsorted(np.cumsum([0, *(len(each) + 1 for each in spaced)])))


def _hashed_shingles(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The hash of each pair of neighbouring words, and where each text's hashes start. One word is its own shingle."""
    words, counts = _hashed_words(texts)
    last = np.cumsum(counts) - 1

    shingles = _mixed(words) + np.roll(words, -1)
    shingles[last[counts == 1]] = words[last[counts == 1]]
    shingles = np.delete(shingles, last[counts > 1])
    return shingles, np.concatenate([[0], np.cumsum(counts - (counts > 1))]).astype(np.uint64)


def _groups(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    start = size = 0
    for index, text in enumerate(texts, 1):
        size += len(text)
        if size > _GROUP_CHARACTERS or index == len(texts):
            yield texts[start:index]
            start, size = index, 0


def band_hashes(texts: Sequence[str]) -> pa.Array:
    """For each text, one hash for each MinHash band. A text without words has none."""
    bands, has_words = [np.empty((0, _BANDS), dtype=np.uint64)], [np.empty(0, dtype=bool)]
    for group in _groups(texts):
        shingles, offsets = _hashed_shingles(group)
        digests = RMinHash.digest_matrix_from_flat_token_hashes(shingles, offsets, _BANDS * _ROWS, _SEED)
        rows = pa.array(digests.to_rows(), pa.list_(pa.uint32())).flatten().to_numpy().reshape(-1, _BANDS, _ROWS)
        hashes = np.tile(np.arange(1, _BANDS + 1, dtype=np.uint64), (len(group), 1))
        for row in range(_ROWS):
            hashes = _mixed(hashes) + rows[:, :, row]
        has_words.append(np.diff(offsets) > 0)
        bands.append(hashes[has_words[-1]] * _MIX >> np.uint64(64 - _BAND_BITS))
    offsets = np.concatenate([[0], np.cumsum(np.concatenate(has_words)) * _BANDS]).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, np.concatenate(bands).ravel())


def jaccard(a_texts: Sequence[str], b_texts: Sequence[str]) -> list[float]:
    """The true Jaccard similarity of each pair's shingles. A text without words resembles nothing."""
    sets: dict[str, np.ndarray] = {}
    for group in _groups(list({*a_texts, *b_texts})):
        shingles, offsets = _hashed_shingles(group)
        for text, part in zip(group, np.split(shingles, offsets[1:-1].astype(np.int64)), strict=True):
            part.sort()
            sets[text] = part[np.concatenate([[True], part[1:] != part[:-1]])] if len(part) else part
    scores = []
    for a_text, b_text in zip(a_texts, b_texts, strict=True):
        a_set, b_set = sets[a_text], sets[b_text]
        shared = np.count_nonzero(b_set.take(b_set.searchsorted(a_set), mode="clip") == a_set) if len(b_set) else 0
        scores.append(round(shared / (len(a_set) + len(b_set) - shared), 5) if shared else 0.0)
    return scores
