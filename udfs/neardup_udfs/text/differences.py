"""Describes every difference between two texts, and forgives none. Its rows turn one text into the other."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypedDict

from rapidfuzz.distance import OSA

from neardup_udfs.text import language, marks, places, prose, spelling
from neardup_udfs.text.alignment import Text, align
from neardup_udfs.text.changes import Change, changes
from neardup_udfs.text.layout import CODE, CONTEXTS
from neardup_udfs.text.marks import ROLES
from neardup_udfs.text.words import WORD_KINDS, Token

# Below this share of aligned words an alignment is chance, so the texts differ as wholes.
_MIN_ALIGNED = 0.5
_OPENING = 200
_AROUND = 30
_MAX_FIGURES = 5
_LONGEST_SPELLINGS = 60
_LONGEST_MARK = 10
_SPACE = re.compile(r"\s*")
_SPELLINGS = ("words", "number spelling", "date spelling")
_WORD = re.compile(r"[^\W\d_]+")
_DIGIT = re.compile(r"\d")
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


def _are_close(a_text: str, b_text: str) -> bool:
    """Whether two sides' letters differ by a keystroke at most. No other pair is worth loading a dictionary for."""
    a_letters, b_letters = ("".join(_WORD.findall(text.lower())) for text in (a_text, b_text))
    return bool(a_letters and b_letters) and OSA.distance(a_letters, b_letters, score_cutoff=1) <= 1


def _known_words(text: str, code: str | None) -> list[str] | None:
    known = language.dictionary(code)
    return None if known is None else [word for word in dict.fromkeys(_WORD.findall(text.lower())) if word in known]


def _is_around_heading(own: Text, span: tuple[int, int], other: Text, at: int) -> bool:
    """Whether a mark of emphasis is at an end of a line that the other side marks as a heading, so is bold anyway."""
    before, after = own.text[own.text.rfind("\n", 0, span[0]) + 1 : span[0]], own.text[span[1] : span[1] + 1]
    if before.strip("# "):
        at = len(other.text[:at].rstrip()) - 1 if after in "\r\n" else len(other.text)
    heading = other.text[slice(*other.heading_at(at))]
    return any(heading == marked for _, marked in other.outline)


def _are_equivalent_marks(change: Change, a: Text, b: Text) -> bool:
    """Whether the other side says what a mark says: by another mark, or by how its line stands."""
    a_text, b_text = a.text[slice(*change.a_span)], b.text[slice(*change.b_span)]
    if change.goes_with_words or change.kind == "link mark":
        return True
    if a_text and b_text and change.kind != "heading mark":
        return marks.are_equivalent(change.kind, a_text, b_text)
    a_at, b_at = (_SPACE.match(text.text, span[1]).end() for text, span in [(a, change.a_span), (b, change.b_span)])  # type: ignore[union-attr]
    if change.kind == "quote mark":
        return a.standing(a_at).quotes == b.standing(b_at).quotes
    if change.kind == "emphasis":
        return (
            _is_around_heading(a, change.a_span, b, b_at) if a_text else _is_around_heading(b, change.b_span, a, a_at)
        )
    if change.kind != "heading mark":
        return False
    # An opening line that stands alone is the title, with a mark or without.
    has_titles = all(text.headings and text.headings[0][0] == text.lines[0].start for text in (a, b))
    is_only_title = has_titles and len(a.outline) + len(b.outline) == 1 and a_at + b_at < _LONGEST_MARK
    return is_only_title or places.heading_shift(a, b) == 0


def _describe(
    change: Change,
    a: Text,
    b: Text,
    moved: set[tuple[str, ...]] | None,
    counts: tuple[int | None, int | None],
    *,
    breaks_move: bool,
) -> Difference:
    """`moved` has the runs of words that both texts lose. It is None where they lose all the same words."""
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
    is_short = a_text and b_text and len(a_text) + len(b_text) <= _LONGEST_SPELLINGS
    a_negations, b_negations = len(spelling.negations(a_text)), len(spelling.negations(b_text))
    has_figures = is_short and kind in _SPELLINGS and _DIGIT.search(a_text) and _DIGIT.search(b_text)
    is_close = is_short and kind == "words" and _are_close(a_text, b_text)
    is_spelt = has_figures or is_close or a_negations * b_negations or kind in ("case", "typography")
    code = language.around(own.text, start) if is_spelt else None
    is_equivalent = kind in ROLES and _are_equivalent_marks(change, a, b)
    if has_figures:
        value = language.value(a_text, code)
        # A dash that is a token of its own is no minus sign.
        is_whole = all(side[0].kind in WORD_KINDS for side in (change.a_tokens, change.b_tokens))
        if is_whole and value and value == language.value(b_text, code):
            kind, is_equivalent = f"{value[0]} spelling", True
        elif kind != "words":
            is_listed = any(token.role for token in (*change.a_tokens, *change.b_tokens))
            is_equivalent = is_listed or spelling.plain(a_text) == spelling.plain(b_text)
    a_words, b_words = _words(change.a_tokens), _words(change.b_tokens)
    roles = ("cell", "empty cell") if "cell" in change.kind else [change.kind] * (change.kind in ROLES)
    is_words, is_one_value = kind == "words", is_equivalent and kind not in ROLES
    return {
        "kind": kind,
        "context": CONTEXTS[max(contexts, default=0)],
        "a_start": change.a_span[0],
        "a_text": a_text,
        "b_start": change.b_span[0],
        "b_text": b_text,
        "text_before": own.text[max(0, start - _AROUND) : start],
        "text_after": own.text[end : end + _AROUND],
        "word_count": max(len(a_words), len(b_words)),
        "is_at_end": not (_LETTER.search(own.text, 0, start) and _LETTER.search(own.text, end)),
        "is_moved": (is_words and (moved is None or tuple(a_words) in moved or tuple(b_words) in moved))
        or (kind == "line break" and breaks_move),
        "is_in_capitals": any(text.is_in_capitals(at) for text, at in sides),
        "is_in_both": change.kind == "running line" and f" {' '.join(a_words + b_words)} " in other.opening_words,
        "other_has_kind": other.has_columns() if change.kind == "columns" else other.count(*roles) > 0,
        "a_figures": [] if is_one_value else _figures_lacking(change.a_tokens, change.b_tokens),
        "b_figures": [] if is_one_value else _figures_lacking(change.b_tokens, change.a_tokens),
        "a_negations": a_negations,
        "b_negations": b_negations,
        "text_kind": max(text_kinds, key=prose.TEXT_KINDS.index, default="unknown"),
        "language": code,
        "places": counts[0],
        "changed_places": counts[1],
        "is_equivalent": is_equivalent,
        "known_words": _known_words(f"{a_text} {b_text}", code) if is_close else None,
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
    broken = {"\n" in a.text[slice(*change.a_span)] for change in found if change.kind == "line break"}
    return {
        "aligned_share": share,
        "a_only_figures": _figures_only_in(a_content, b_content, shared),
        "b_only_figures": _figures_only_in(b_content, a_content, shared),
        "a_negations": a.negations,
        "b_negations": b.negations,
        "differences": [
            _describe(change, a, b, moved, counts, breaks_move=len(broken) > 1)
            for change, counts in zip(found, places.count(found, a, b), strict=True)
        ],
    }


def _compare_texts(a_text: str, b_text: str) -> Comparison:
    # The commonest pair is one prose in two wrappings, and proving that takes a fraction of an alignment's time.
    if a_text.split() == b_text.split() and (bare := prose.unwrapped(a_text)) and bare == prose.unwrapped(b_text):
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
