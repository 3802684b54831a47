"""Describes every difference between two texts, and forgives none. Its rows turn one text into the other."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypedDict

from neardup_udfs.text import spelling
from neardup_udfs.text.alignment import Text, align
from neardup_udfs.text.changes import Change, changes
from neardup_udfs.text.layout import CONTEXTS, ROLES
from neardup_udfs.text.words import WORD_KINDS, Token

# Below this share of aligned words an alignment is chance, so the texts differ as wholes.
_MIN_ALIGNED = 0.5
_OPENING = 200
_AROUND = 30
_MAX_FIGURES = 5
_LETTER = re.compile(r"[^\W_]")
# A chunk is in many pairs, and reading it costs more than comparing it. Longer texts are not worth their memory.
_CHUNK_CHARACTERS = 3000
_read_chunk = lru_cache(maxsize=3000)(Text)


class Difference(TypedDict):
    """One row of the model `differences`, whose columns say what each field means."""

    kind: str
    context: str
    a_start: int
    a_text: str
    b_start: int
    b_text: str
    text_before: str
    text_after: str
    word_count: int
    is_at_end: bool
    is_moved: bool
    is_in_capitals: bool
    is_in_both: bool
    other_has_kind: bool
    a_figures: list[str]
    b_figures: list[str]
    a_negations: int
    b_negations: int
    unknown_spelling: str | None


class Comparison(TypedDict):
    """The differences of two texts, and what can still be said of them when their words do not line up."""

    aligned_share: float
    a_only_figures: list[str]
    b_only_figures: list[str]
    a_negations: list[str]
    b_negations: list[str]
    differences: list[Difference]


def _words(tokens: Sequence[Token]) -> list[str]:
    return [token.key for token in tokens if token.kind in WORD_KINDS]


def _figures_lacking(tokens: Sequence[Token], others: Sequence[Token]) -> list[str]:
    values = {token.figure for token in others}
    return [token.text for token in tokens if token.figure and token.figure not in values]


def _describe(change: Change, a: Text, b: Text, moved: set[tuple[str, ...]] | None) -> Difference:
    """`moved` has the runs of words that both texts lose. It is None where they lose all the same words."""
    a_text, b_text = a.text[slice(*change.a_span)], b.text[slice(*change.b_span)]
    is_spacing = change.kind == "spacing"
    is_seen_in_a = len(a_text) <= len(b_text) if is_spacing else bool(a_text) or not b_text
    if change.kind == "columns":
        is_seen_in_a = len(a_text) > len(b_text)
    own, (start, end), other = (a, change.a_span, b) if is_seen_in_a else (b, change.b_span, a)
    spans = [(a, change.a_span), (b, change.b_span)]
    sides = [(text, span[0]) for text, span in spans if span[0] < span[1] or change.kind == "indentation"]
    if is_spacing:  # The space beside a piece of code is not in it.
        contexts = [min(text.contexts[span[0] - 1], text.contexts[span[1]]) for text, span in spans]
    else:
        contexts = [text.contexts[at] for text, at in sides]
    a_words, b_words = _words(change.a_tokens), _words(change.b_tokens)
    roles = ("cell", "empty cell") if "cell" in change.kind else [change.kind] * (change.kind in ROLES)
    is_words = change.kind == "words"
    return {
        "kind": change.kind,
        "context": CONTEXTS[max(contexts, default=0)],
        "a_start": change.a_span[0],
        "a_text": a_text,
        "b_start": change.b_span[0],
        "b_text": b_text,
        "text_before": own.text[max(0, start - _AROUND) : start],
        "text_after": own.text[end : end + _AROUND],
        "word_count": max(len(a_words), len(b_words)),
        "is_at_end": not (_LETTER.search(own.text, 0, start) and _LETTER.search(own.text, end)),
        "is_moved": is_words and (moved is None or tuple(a_words) in moved or tuple(b_words) in moved),
        "is_in_capitals": any(text.is_in_capitals(at) for text, at in sides),
        "is_in_both": change.kind == "running line" and f" {' '.join(a_words + b_words)} " in other.opening_words,
        "other_has_kind": other.has_columns() if change.kind == "columns" else other.has(*roles),
        "a_figures": _figures_lacking(change.a_tokens, change.b_tokens),
        "b_figures": _figures_lacking(change.b_tokens, change.a_tokens),
        "a_negations": len(spelling.negations(a_text)),
        "b_negations": len(spelling.negations(b_text)),
        "unknown_spelling": spelling.unknown_spelling(a_text, b_text) if is_words and a_text and b_text else None,
    }


def _quantities(tokens: Sequence[Token]) -> dict[str, dict[str, str]]:
    """For each figure that has units, their kinds and how each is written with it."""
    found: dict[str, dict[str, str]] = {}
    for token, following in pairwise(tokens):
        if token.figure and (unit := spelling.UNITS.get(following.key.removesuffix("s"))):
            found.setdefault(token.figure, {})[unit] = f"{token.text} {following.text}"
    return found


def _figures_only_in(tokens: Sequence[Token], others: Sequence[Token], shared: str) -> list[str]:
    """A few of the figures that the other text lacks, or has only with other units."""
    lacking: list[str] = []
    for written in dict.fromkeys(_figures_lacking(tokens, others)):
        if len(lacking) < _MAX_FIGURES and not (
            written in shared and re.search(rf"(?<![\w.]){re.escape(written)}(?!\.?\w)", shared)
        ):
            lacking.append(written)
    own, other = _quantities(tokens), _quantities(others)
    for value in sorted(own.keys() & other.keys()):
        lacking += [written for unit, written in own[value].items() if unit not in other[value]]
    return lacking[:_MAX_FIGURES]


def compare(a: Text, b: Text) -> Comparison:
    """How two texts differ, apart from their wrapping."""
    stretches = list(align(a, b))
    a_content = [token for stretch in stretches for token in stretch.a_tokens if not token.role]
    b_content = [token for stretch in stretches for token in stretch.b_tokens if not token.role]
    aligned = sum(len(stretch.word_matches) for stretch in stretches)
    edges = [0, *(edge for stretch in stretches for edge in stretch.a_span), len(a.text)]
    shared = " ".join(a.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    shared_words = len(shared.split())
    shorter = shared_words + min(len(_words(a_content)), len(_words(b_content)))
    share = min(1.0, (shared_words + aligned) / shorter) if shorter else 0.0

    if share < _MIN_ALIGNED:
        found = [Change("rewritten", (0, min(len(a.text), _OPENING)), (0, min(len(b.text), _OPENING)))]
    else:
        found = [change for stretch in stretches for change in changes(a, b, stretch)]
    removed = [tuple(_words(change.a_tokens)) for change in found if change.kind == "words"]
    added = [tuple(_words(change.b_tokens)) for change in found if change.kind == "words"]
    only_moves = Counter(word for run in removed for word in run) == Counter(word for run in added for word in run)
    moved = None if only_moves else {run for run in {*removed} & {*added} if len(run) >= 3}
    return {
        "aligned_share": share,
        "a_only_figures": _figures_only_in(a_content, b_content, shared),
        "b_only_figures": _figures_only_in(b_content, a_content, shared),
        "a_negations": a.negations,
        "b_negations": b.negations,
        "differences": [_describe(change, a, b, moved) for change in found],
    }


def compare_all(a_texts: Sequence[str], b_texts: Sequence[str]) -> list[Comparison]:
    """`compare` for each pair."""

    def read(text: str) -> Text:
        return _read_chunk(text) if len(text) <= _CHUNK_CHARACTERS else Text(text)

    return [compare(read(a_text), read(b_text)) for a_text, b_text in zip(a_texts, b_texts, strict=True)]
