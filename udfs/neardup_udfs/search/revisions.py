"""Counts the edits that turn one whole text into another. `whole_versions` says whether they make it a version."""

import sys
from array import array
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import regex

from neardup_udfs.text.spelling import negations, plain
from neardup_udfs.text.tokens import UNSPACED

_MARKUP = regex.compile(r"</?(?:su[bp]|inf|[ib]|em)>|(?<=\]\()[^()\s]*(?=\))")
_SIGN = r"(?![|`~®™©])[\p{S}%‰]|(?<!\w)-(?= ?\d)|(?<=\b\p{Lu}+|\d)-(?!\w)"
# A figure, a word or a sign, with the marks that follow it.
_WORD = regex.compile(
    rf"(\d+(?:[-.,:/]\d+)*|[{UNSPACED}]|[^\W\d_{UNSPACED}]+|{_SIGN})((?:(?!{_SIGN})[\W_])*)",
)
_BETWEEN_UNSPACED = regex.compile(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")
_LONGEST_UNIT = 4
_CONTEXT_WORDS = 3
_SENTENCE_END = regex.compile(r"[.!?:]|\n\s*\n")


class Edits(NamedTuple):
    """See `overlap` in `whole_matches`. An edit that is made in several places counts once."""

    a_passages: int = 0
    b_passages: int = 0
    insertions: int = 0
    replacements: int = 0
    facts: int = 0
    stamps: int = 0
    # The words that only one text has at each place, in lower case and with a space on each side of every word.
    sentences: tuple[str, ...] = ()
    clauses: tuple[str, ...] = ()


class _Stretch(NamedTuple):
    words: tuple[str, ...]
    is_passage: bool

    @property
    def is_a_field(self) -> bool:
        """Whether it has a figure or a sign, or is a name."""
        return not all(map(str.isalpha, self.words)) or all(word[0].isupper() for word in self.words)


class Wording:
    """A text as `count` reads it. It is small, since one is kept for each text that has a close pair."""

    def __init__(self, text: str) -> None:
        self._text = plain(_MARKUP.sub("", text))
        matches = list(_WORD.finditer(self._text))
        self._offsets = array("I", [*(match.start() for match in matches), len(self._text)])
        found = [match.groups() for match in matches]
        self.words = [sys.intern(word) for word, _ in found]
        self.folded = [
            word if len(word) <= _LONGEST_UNIT and before[-1:].isdigit() else sys.intern(word.casefold())
            for before, word in pairwise(["", *self.words])
        ]
        ends = (marks != " " and _SENTENCE_END.search(marks) is not None for _, marks in found[:-1])
        self._starts = bytes([True, *ends, True])

    def stretch(self, start: int, end: int) -> _Stretch:
        """A passage is made of sentences. Where two begin alike, it may be lined up from within the first."""
        starts = self._starts[start : end + 1]
        return _Stretch(tuple(self.words[start:end]), bool(starts[0] and starts[-1]) or any(starts[1:-1]))

    def around(self, start: int, end: int) -> str:
        """Some words as they are written, between their neighbours."""
        first, last = max(0, start - _CONTEXT_WORDS), min(len(self.words), end + _CONTEXT_WORDS)
        # The index splits words at spaces, so none is cut short.
        right = self._text.find(" ", self._offsets[last] - 1)
        return self._text[self._text.rfind(" ", 0, self._offsets[first]) + 1 : right if right >= 0 else None]


def _kind(a: _Stretch, b: _Stretch) -> str:
    if not b.words and a.is_passage:
        return "a_passages"
    if not a.words and b.is_passage:
        return "b_passages"
    if len(negations(" ".join(a.words))) != len(negations(" ".join(b.words))) or (a.is_a_field and b.is_a_field):
        return "facts"
    return "replacements" if a.words and b.words else "insertions"


def _spaced(a: _Stretch, b: _Stretch) -> str:
    return _BETWEEN_UNSPACED.sub("", f" {' '.join(a.words + b.words).lower()} ")


def count(a: Wording, b: Wording, is_common: Callable[[str], bool]) -> Edits:
    """The edits of each kind, apart from spacing, punctuation, and case that makes no unit.

    A fact that many other texts state in the words of each side, such as the day on which a site was built, is a stamp.
    """
    from neardup_udfs.text.alignment import matching_blocks

    kinds, a_end, b_end = {}, 0, 0
    for match in matching_blocks(a.folded, b.folded):
        if "".join(a.folded[a_end : match.a]) != "".join(b.folded[b_end : match.b]):
            place = a.stretch(a_end, match.a), b.stretch(b_end, match.b)
            kind = _kind(*place)
            is_stamp = kind == "facts" and is_common(a.around(a_end, match.a)) and is_common(b.around(b_end, match.b))
            kinds[place] = "stamps" if is_stamp else kind
        a_end, b_end = match.a + match.size, match.b + match.size
    counts: dict[str, Any] = Counter(kinds.values())
    return Edits(
        **counts,
        sentences=tuple(_spaced(a, b) for (a, b), kind in kinds.items() if kind.endswith("passages")),
        clauses=tuple(_spaced(a, b) for (a, b), kind in kinds.items() if kind in ("insertions", "replacements")),
    )
