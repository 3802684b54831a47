"""Describes every difference between two texts, and forgives none. Its rows turn one text into the other."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypedDict

from neardup_udfs.text import equivalence, language, places, prose, spelling
from neardup_udfs.text.alignment import Text, align
from neardup_udfs.text.changes import Change, changes, with_moved_paragraphs
from neardup_udfs.text.layout import CODE, CONTEXTS
from neardup_udfs.text.marks import ROLES
from neardup_udfs.text.words import WORD_KINDS, Token

# Below this share of aligned words an alignment is chance, so the texts differ as wholes.
_MIN_ALIGNED = 0.5
_OPENING = 200
_AROUND, _SURROUNDINGS = 30, 200
_BORDERS = ("cell", "empty cell", "cell border", "columns")
_MAX_FIGURES = 5
# A pattern of more places is a converter's, whatever the text says of its marks.
_FEW_PLACES = 4
_SPELLINGS = ("symbol", "spacing", "flattened", "raised spelling", "address spelling")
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
    surroundings: str | None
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
    text_kind: str
    language: str | None
    places: int | None
    changed_places: int | None
    is_equivalent: bool
    known_words: list[str] | None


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


def _moved(found: Sequence[Change], a: Text, b: Text) -> list[bool]:
    """For each change, whether what one side has there stands elsewhere in the other."""
    removed = [tuple(_words(change.a_tokens)) if change.kind == "words" else () for change in found]
    added = [tuple(_words(change.b_tokens)) if change.kind == "words" else () for change in found]
    only_moves = Counter(word for run in removed for word in run) == Counter(word for run in added for word in run)
    runs = {run for run in {*removed} & {*added} if len(run) >= 3}
    # Of a line break or a mark of inline code, it is enough that each side has one of its own.
    owners = {
        (change.kind, side)
        for change in found
        for side, written in enumerate((a.text[slice(*change.a_span)], b.text[slice(*change.b_span)]))
        if (change.kind == "line break" and "\n" in written) or (change.kind == "code mark" and written in ("`", "``"))
    }
    return [
        (only_moves or lost in runs or gained in runs)
        if change.kind == "words"
        else {(change.kind, 0), (change.kind, 1)} <= owners
        for change, lost, gained in zip(found, removed, added, strict=True)
    ]


def _describe(change: Change, a: Text, b: Text, counts: tuple[int | None, int | None], is_moved: bool) -> Difference:
    kind, a_text, b_text = change.kind, a.text[slice(*change.a_span)], b.text[slice(*change.b_span)]
    is_spacing = kind in ("spacing", "line break")
    is_seen_in_a = len(a_text) <= len(b_text) if is_spacing else bool(a_text) or not b_text
    if kind == "columns":
        is_seen_in_a = len(a_text) > len(b_text)
    own, (start, end), other = (a, change.a_span, b) if is_seen_in_a else (b, change.b_span, a)
    spans = [(a, change.a_span), (b, change.b_span)]
    sides = [(text, span[0]) for text, span in spans if span[0] < span[1] or kind == "indentation"]
    if is_spacing:  # The space beside a piece of code is not in it.
        contexts = [min(text.contexts[span[0] - 1], text.contexts[span[1]]) for text, span in spans]
    else:
        contexts = [text.contexts[at] for text, at in sides]
    lines = [(text, at) for text, span in spans for at in span] if is_spacing else sides
    text_kinds = [text.standing(at).kind for text, at in lines] + ["code"] * (CODE in contexts)
    a_negations, b_negations = len(spelling.negations(a_text)), len(spelling.negations(b_text))
    is_figure = equivalence.may_be_one_figure(kind, a_text, b_text)
    is_word = equivalence.may_be_one_word(kind, a_text, b_text)
    is_spelt = is_figure or is_word or a_negations * b_negations or kind in ("case", "typography")
    code = language.around(own.text, start) if is_spelt else None
    respelt = equivalence.of_figures(change, a_text, b_text, code) if is_figure else None
    a_words, b_words = _words(change.a_tokens), _words(change.b_tokens)
    is_at_end = not (_LETTER.search(own.text, 0, start) and _LETTER.search(own.text, end))
    is_spelling = (is_word or a_negations * b_negations) if kind == "words" else kind in _SPELLINGS
    is_spelling = is_spelling or (kind == "typography" and (counts[1] or 0) <= _FEW_PLACES)
    is_thin_pattern = counts[0] == counts[1] and counts[1] in range(1, _FEW_PLACES + 1)
    may_be_furniture = kind == "menu" or (kind == "words" and is_at_end and not (a_text and b_text))
    surroundings = None
    if is_spelling or respelt or is_thin_pattern or may_be_furniture:
        surroundings = own.text[max(0, start - _SURROUNDINGS) : start] + " " + own.text[end : end + _SURROUNDINGS]
    roles = ("cell", "empty cell") if change.kind in _BORDERS else [change.kind] * (change.kind in ROLES)
    return {
        "kind": respelt or kind,
        "context": CONTEXTS[max(contexts, default=0)],
        "a_start": change.a_span[0],
        "a_text": a_text,
        "b_start": change.b_span[0],
        "b_text": b_text,
        "text_before": own.text[max(0, start - _AROUND) : start],
        "text_after": own.text[end : end + _AROUND],
        "surroundings": surroundings,
        "word_count": max(len(a_words), len(b_words)),
        "is_at_end": is_at_end,
        "is_moved": is_moved,
        "is_in_capitals": any(text.is_in_capitals(at) for text, at in sides),
        "is_in_both": change.kind == "running line" and f" {' '.join(a_words + b_words)} " in other.opening_words,
        "other_has_kind": other.count(*roles) > 0 or (change.kind == "columns" and other.has_columns()),
        "a_figures": [] if respelt else _figures_lacking(change.a_tokens, change.b_tokens),
        "b_figures": [] if respelt else _figures_lacking(change.b_tokens, change.a_tokens),
        "a_negations": a_negations,
        "b_negations": b_negations,
        "text_kind": max(text_kinds, key=prose.TEXT_KINDS.index, default="unknown"),
        "language": code,
        "places": counts[0],
        "changed_places": counts[1],
        "is_equivalent": equivalence.of_marks(change, a, b) if kind in ROLES else bool(respelt),
        "known_words": equivalence.known_words(f"{a_text} {b_text}", code) if is_word else None,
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
        found = with_moved_paragraphs(a, b, [change for stretch in stretches for change in changes(a, b, stretch)])
    facts = zip(found, places.count(found, a, b), _moved(found, a, b), strict=True)
    return {
        "aligned_share": share,
        "a_only_figures": _figures_only_in(a_content, b_content, shared),
        "b_only_figures": _figures_only_in(b_content, a_content, shared),
        "a_negations": a.negations,
        "b_negations": b.negations,
        "differences": [_describe(change, a, b, counts, is_moved) for change, counts, is_moved in facts],
    }


def _compare_texts(a_text: str, b_text: str) -> Comparison:
    # The commonest pair is one prose in two wrappings, and proving that takes a fraction of an alignment's time.
    if prose.is_rewrapped(a_text, b_text):
        negations = spelling.negations(a_text)
        return {
            "aligned_share": 1.0,
            "a_only_figures": [],
            "b_only_figures": [],
            "a_negations": negations,
            "b_negations": negations,
            "differences": [],
        }
    return compare(*(_read_chunk(text) if len(text) <= _CHUNK_CHARACTERS else Text(text) for text in (a_text, b_text)))


def compare_all(a_texts: Sequence[str], b_texts: Sequence[str]) -> list[Comparison]:
    """`compare` for each pair."""
    return [_compare_texts(*pair) for pair in zip(a_texts, b_texts, strict=True)]
