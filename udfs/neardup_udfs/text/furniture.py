"""Finds the boilerplate and notices that only one of two texts has, and that a word diff may pass over."""

import re

from neardup_udfs.text.reading import Reading
from neardup_udfs.text.words import Word

_STATUS_WORDS = 4
_MAX_NOTICE_WORDS = 30
_NOTICE_MARKS = ("©", "copyright")
_NOTICE_WORDS = re.compile(
    r"(?:19|20)\d\d|all|rights|reserved|by|the|of|and|for|published|on|behalf|et|al|licensee|authors?|[a-z]|\W"
)


def _lines_only_in(reading: Reading, other: Reading) -> set[int]:
    missing = {line for line in set(reading.shared.values()) if line not in other.stream}
    return {index for index, line in reading.shared.items() if line in missing}


def _surroundings(reading: Reading, own: set[int]) -> dict[int, set[tuple[str, str]]]:
    """For each of some lines, its first word and the words just before and after the run of such lines it is in."""
    marks = {index: {("starts", str(reading.lines[index][0]))} for index in own}
    for side, order in (("after", 1), ("before", -1)):
        neighbour = ""
        for index in range(len(reading.lines))[::order]:
            if index in own:
                marks[index].add((side, neighbour))
            elif reading.lines[index]:
                neighbour = reading.lines[index][-1 if order == 1 else 0]
    return marks


def _skippable(reading: Reading, own: set[int], other: Reading, other_own: set[int]) -> set[int]:
    if not own:
        return own
    answers = set().union(*_surroundings(other, other_own).values())
    body = [at for at, line in enumerate(reading.lines) if line and at not in reading.shared] or [0]

    def says_something(at: int) -> bool:
        line = reading.lines[at]
        has_fact = any(word.is_negation or (word.figure and not word.is_optional) for word in line)
        if other_own and (has_fact or len(line) <= _STATUS_WORDS):
            return True
        return has_fact and body[0] < at < body[-1] and at not in reading.running

    return {
        at for at, marks in _surroundings(reading, own).items() if marks.isdisjoint(answers) and not says_something(at)
    }


def one_sided_lines(a: Reading, b: Reading) -> tuple[set[int], set[int]]:
    """The boilerplate lines of each text that the other neither has nor answers.

    A line is answered by one that stands in the same place or starts with the same word, as `Status: rejected` answers
    `Status: approved`. A short line, or one with a figure or a negation, is answered by any line of the other's own.
    In the middle of a text, a figure or a negation always counts.
    """
    a_own, b_own = _lines_only_in(a, b), _lines_only_in(b, a)
    return _skippable(a, a_own, b, b_own), _skippable(b, b_own, a, a_own)


def _notice_start(words: list[Word]) -> int | None:
    tail = range(max(0, len(words) - _MAX_NOTICE_WORDS), len(words))
    return next((at for at in tail if words[at] in _NOTICE_MARKS), None)


def _is_notice(words: list[Word]) -> bool:
    """Whether words are no more than years, names and the usual phrases, as in "© 2024 Acme. All rights reserved"."""
    is_marked = "©" in words or any(word.figure for word in words)
    return is_marked and all(
        _NOTICE_WORDS.fullmatch(word) or (word.written[0].isupper() and not word.figure and not word.is_negation)
        for word in words[1:]
    )


def without_one_sided_notice(a: list[Word], b: list[Word]) -> tuple[list[Word], list[Word]]:
    """Both texts' words, less a closing copyright notice if only one of them has any."""
    a_start, b_start = _notice_start(a), _notice_start(b)
    if a_start is not None and b_start is None and _is_notice(a[a_start:]):
        return a[:a_start], b
    if b_start is not None and a_start is None and _is_notice(b[b_start:]):
        return a, b[:b_start]
    return a, b
