"""Marks the words in which two texts differ, for people to read. No decision depends on it."""

import regex
from rapidfuzz.distance import Indel, Levenshtein

Segments = list[tuple[str, bool]]

# Scripts that put no spaces between words are compared character by character.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = rf"[\w--[{_UNSPACED}]]+"
# A word may hold an apostrophe (don't), and a number its separators (1.2.3, 10:30).
_WORD = regex.compile(rf"{_LETTERS}(?:(?:['’]|(?<=\d)[.,:](?=\d)){_LETTERS})*|(?!\s)\X", regex.VERSION1)

# Indel keeps the most words unmarked, but needs a bit of memory for each two words. Levenshtein's is linear.
_MOST_WORD_PAIRS_FOR_INDEL = 200_000_000


def mark(a: str, b: str) -> tuple[Segments, Segments]:
    """Cuts each text into (segment, changed) pieces that join to the exact text. Spacing is no difference."""
    a_words, b_words = list(_WORD.finditer(a)), list(_WORD.finditer(b))
    numbers: dict[str, int] = {}
    a_numbers, b_numbers = (
        [numbers.setdefault(word[0], len(numbers)) for word in words] for words in (a_words, b_words)
    )
    if len(a_words) * len(b_words) <= _MOST_WORD_PAIRS_FOR_INDEL:
        steps = Indel.opcodes(a_numbers, b_numbers)
    else:
        steps = Levenshtein.opcodes(a_numbers, b_numbers, score_hint=64)
    shared = [step for step in steps if step.tag == "equal"]
    return (
        _segments(a, a_words, [(step.src_start, step.src_end) for step in shared]),
        _segments(b, b_words, [(step.dest_start, step.dest_end) for step in shared]),
    )


def _segments(text: str, words: list[regex.Match[str]], shared: list[tuple[int, int]]) -> Segments:
    """Each stretch of words between two shared ranges is one changed segment."""
    segments: Segments = []
    position = next_word = 0
    for first, last in [*shared, (len(words), len(words))]:
        if first > next_word:
            start, end = words[next_word].start(), words[first - 1].end()
            segments += [(text[position:start], False), (text[start:end], True)]
            position = end
        next_word = last
    segments.append((text[position:], False))
    return [segment for segment in segments if segment[0]]
