"""Marks the words in which two texts differ, for people to read. No decision depends on it."""

import re
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel, Levenshtein

# Scripts that put no spaces between words are compared character by character.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = rf"[\w--[{_UNSPACED}]]+"
# A word may hold an apostrophe (don't), and a number its separators (1.2.3, 10:30).
_WORD = regex.compile(rf"{_LETTERS}(?:(?:['’]|(?<=\d)[.,:](?=\d)){_LETTERS})*|(?!\s)\X", regex.VERSION1)

# Indel keeps the most words unmarked, but needs a bit of memory for each two words. Levenshtein's is linear.
_MOST_WORD_PAIRS_FOR_INDEL = 200_000_000


class Stretch(NamedTuple):
    """A part of each text. The two have the same words, or else none in common."""

    a: str
    b: str
    is_changed: bool


def align(a: str, b: str) -> list[Stretch]:
    """Shared and changed stretches in turn, which join to the exact texts. Spacing is no difference."""
    a_words, b_words = list(_WORD.finditer(a)), list(_WORD.finditer(b))
    numbers: dict[str, int] = {}
    a_numbers, b_numbers = (
        [numbers.setdefault(word[0], len(numbers)) for word in words] for words in (a_words, b_words)
    )
    if len(a_words) * len(b_words) <= _MOST_WORD_PAIRS_FOR_INDEL:
        steps = Indel.opcodes(a_numbers, b_numbers)
    else:
        steps = Levenshtein.opcodes(a_numbers, b_numbers, score_hint=64)
    shared = [(step.src_start, step.src_end, step.dest_start, step.dest_end) for step in steps if step.tag == "equal"]

    stretches = []
    a_done = b_done = a_word = b_word = 0
    for a_first, a_last, b_first, b_last in [*shared, (len(a_words), 0, len(b_words), 0)]:
        if a_first > a_word or b_first > b_word:
            (a_start, a_end), (b_start, b_end) = _span(a_words, a_word, a_first), _span(b_words, b_word, b_first)
            stretches.append(Stretch(a[a_done:a_start], b[b_done:b_start], False))
            stretches.append(Stretch(a[a_start:a_end], b[b_start:b_end], True))
            a_done, b_done = a_end, b_end
        a_word, b_word = a_last, b_last
    stretches.append(Stretch(a[a_done:], b[b_done:], False))
    return [stretch for stretch in stretches if stretch.a or stretch.b]


def align_spacing(a: str, b: str) -> list[Stretch]:
    """The same for texts that differ in nothing but spacing. A line break in place of a space is no difference."""
    a_gaps, b_gaps = _gaps(a), _gaps(b)
    stretches, a_done, b_done, a_spaces, b_spaces = [], 0, 0, 0, 0
    for place in sorted(a_gaps | b_gaps):
        a_gap, b_gap = a_gaps.get(place, ""), b_gaps.get(place, "")
        a_start, b_start = place + a_spaces, place + b_spaces
        if a_gap.replace("\r\n", "\n") != b_gap.replace("\r\n", "\n") and not {a_gap, b_gap} <= {" ", "\n", "\r\n"}:
            stretches += [Stretch(a[a_done:a_start], b[b_done:b_start], False), Stretch(a_gap, b_gap, True)]
            a_done, b_done = a_start + len(a_gap), b_start + len(b_gap)
        a_spaces, b_spaces = a_spaces + len(a_gap), b_spaces + len(b_gap)
    stretches.append(Stretch(a[a_done:], b[b_done:], False))
    return [stretch for stretch in stretches if stretch.a or stretch.b]


def _gaps(text: str) -> dict[int, str]:
    """Each run of spacing, by how many other characters come before it."""
    gaps, spaces = {}, 0
    for gap in re.finditer(r"\s+", text):
        gaps[gap.start() - spaces] = gap[0]
        spaces += len(gap[0])
    return gaps


def _span(words: list[regex.Match[str]], first: int, last: int) -> tuple[int, int]:
    """Where some words stand in their text. No words stand just after the word before."""
    end = words[last - 1].end() if last else 0
    return words[first].start() if last > first else end, end
