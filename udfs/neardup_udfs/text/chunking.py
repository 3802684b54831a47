"""Cuts a text into chunks that fit a token limit, at boundaries chosen by local content.

A span that is too long is cut at its strongest boundary. Among boundaries of one kind, a hash of the words that follow
picks the winner. So a boundary's fate depends only on the text between the stronger boundaries around it, and an edit
elsewhere does not move it.
"""

import re
import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from neardup_udfs.text.tokens import token_starts

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# Part of the chunker's name, to which thresholds are tied. Raise it when boundaries change.
VERSION = 1

# No cut leaves a piece shorter than this, so that fragments join a neighbour.
_FRAGMENT_TOKENS = 40
_LOOKAHEAD = 120

# Strongest first. A match ends where the next chunk would start.
_BOUNDARIES = [
    re.compile(r"\n(?=#{1,6} )|\n[ \t\r]*\n(?=(?:[=\-~^*#]{3,}\r?\n)?\w[^\n]{0,200}\n[=\-~^*#]{3,}\r?\n)"),
    re.compile(r"\n\s*\n"),
    re.compile(r"(?<=[^\d\s][.!?])[\"'”’)*_]*\s+(?![a-z])|[。！？؟।]\s*|\n(?=[ \t]*(?:[-*•]|\d+[.)]) )"),
    re.compile(r"\n"),
    re.compile(r"[,;:]\s+|[，；、]"),
    re.compile(r"\s+"),
]
_HEADING_END = re.compile(r"(?:^#{1,6} [^\n]*|^[=\-~^]{3,})\s*\Z", re.MULTILINE)
_SPACES = re.compile(r"\s*")
_NOT_LETTERS = re.compile(r"[\W\d_]+")


class Span(NamedTuple):
    """A chunk, as character offsets into its text."""

    start: int
    end: int
    token_count: int


def _strength(text: str, position: int, level: int) -> int:
    if level <= 1 and _HEADING_END.search(text, max(0, position - _LOOKAHEAD), position):
        return -1
    letters = _NOT_LETTERS.sub("", text[position : position + _LOOKAHEAD]).lower()
    return zlib.crc32(letters[:24].encode())


def _cuts(text: str, starts: np.ndarray, first: int, last: int, limit: int, level: int) -> list[int]:
    """The token indexes at which to cut the tokens from `first` up to `last`."""
    if last - first <= limit:
        return []
    margin = min(_FRAGMENT_TOKENS, limit // 3)
    if level == len(_BOUNDARIES):
        # A cut inside a word can change its tokens, so these pieces leave room.
        pieces = -(-(last - first) // max(1, limit - margin))
        return [first + (last - first) * piece // pieces for piece in range(1, pieces)]

    positions = [match.end() for match in _BOUNDARIES[level].finditer(text, starts[first], starts[last - 1] + 1)]
    # Some tokenizers start a word's first token at the space before it, so take the token that holds the position.
    visible = [_SPACES.match(text, position).end() for position in positions]  # type: ignore[union-attr]
    tokens = np.searchsorted(starts, visible, side="right") - 1
    strengths = np.array([_strength(text, position, level) for position in positions], dtype=np.int64)
    cuts: list[int] = []
    pending = [(first, last)]
    while pending:
        low, high = pending.pop()
        if high - low <= limit:
            continue
        begin, end = np.searchsorted(tokens, [low + margin, high - margin + 1])
        if begin == end or (strongest := strengths[begin:end].max()) < 0:
            cuts += _cuts(text, starts, low, high, limit, level + 1)
            continue
        tied = np.flatnonzero(strengths[begin:end] == strongest)
        cut = int(tokens[begin + tied[len(tied) // 2]])
        cuts.append(cut)
        pending += [(low, cut), (cut, high)]
    return sorted(cuts)


def split(text: str, starts: np.ndarray, limit: int, overlap: int = 0) -> list[Span]:
    """Chunks of at most `limit` tokens that cover the text. Each repeats up to `overlap` tokens of the one before."""
    if not text or text.isspace():
        return []
    count = len(starts)
    if count <= limit - overlap:
        return [Span(len(text) - len(text.lstrip()), len(text.rstrip()), count)]
    edges = [0, *_cuts(text, starts, 0, count, limit - overlap, 0), count]
    spans = []
    for first, last in pairwise(edges):
        opening = max(0, first - overlap)
        while 0 < opening < first and _inside_word(text, starts[opening]):
            opening += 1
        start = int(starts[opening]) if opening else 0
        end = int(starts[last]) if last < count else len(text)
        piece = text[start:end]
        start, end = end - len(piece.lstrip()), start + len(piece.rstrip())
        if start < end:
            spans.append(Span(start, end, last - opening))
    return spans


def chunks(texts: Sequence[str], tokenizer: "Tokenizer | None", limit: int, overlap: int) -> list[list[Span]]:
    """Each text's chunks."""
    starts = token_starts(texts, tokenizer)
    return [split(text, own_starts, limit, overlap) for text, own_starts in zip(texts, starts, strict=True)]


def places(
    texts: Sequence[str], tokenizer: "Tokenizer | None", limit: int, overlap: int
) -> list[list[tuple[int, int, int]]]:
    """Each chunk's first and last character, counted from 1, and its number of tokens."""
    return [[(start + 1, end, count) for start, end, count in own] for own in chunks(texts, tokenizer, limit, overlap)]


def _inside_word(text: str, position: int) -> bool:
    pair = text[position - 1 : position + 1]
    return pair.isascii() and pair.isalnum()
