"""Aligns the words of two texts and describes where they differ. SQL rules decide what the differences mean."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import TypedDict

from rapidfuzz.distance import OSA, Indel, LCSseq, Levenshtein

from neardup_udfs.text.reading import Reading, written
from neardup_udfs.text.words import Word

# Below this share of aligned words an alignment is chance, so no edits are listed.
_MIN_ALIGNED = 0.5
# The best alignment takes memory for every two words. Longer texts get a banded one, up to this many edits.
_MAX_CELLS = 50_000_000
_MAX_BANDED_EDITS = 20_000
_MIN_TYPO_LETTERS = 5
_QUOTED_WORDS = 40
_MAX_NOTICE_WORDS = 30
_NOTICE_MARKS = ("©", "copyright")
_YEAR = re.compile(r"(?:19|20)\d\d")

# Where a change starts and ends in the first text, and in the second.
_Range = tuple[int, int, int, int]


class Edit(TypedDict):
    """One run of words that differs. `a_figures` are the figures that the other side of the edit lacks."""

    a_words: str
    b_words: str
    word_count: int
    is_at_end: bool
    is_moved: bool
    a_figures: list[str]
    b_figures: list[str]
    a_negations: int
    b_negations: int
    unknown_spelling: str | None
    other_spelling: str | None
    other_is_known: bool


class WordDiff(TypedDict):
    """The comparison of two texts. `edits` is null where too few words align to list them."""

    aligned_share: float
    skips_boilerplate: bool
    a_only_figures: list[str]
    b_only_figures: list[str]
    a_negations: list[str]
    b_negations: list[str]
    edits: list[Edit] | None


@cache
def _dictionary() -> frozenset[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker(language="en").word_frequency.keys())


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


def _one_sided_boilerplate(a: Reading, b: Reading) -> tuple[set[int], set[int]]:
    """The boilerplate lines that one text has and the other neither has nor answers.

    A line is answered by one that stands in the same place or starts with the same word, as `Status: rejected` answers
    `Status: approved`. Such lines stay in the diff.
    """
    a_own, b_own = _lines_only_in(a, b), _lines_only_in(b, a)

    def unanswered(reading: Reading, own: set[int], other: Reading, other_own: set[int]) -> set[int]:
        if not own:
            return own
        answers = set().union(*_surroundings(other, other_own).values())
        return {index for index, marks in _surroundings(reading, own).items() if marks.isdisjoint(answers)}

    return unanswered(a, a_own, b, b_own), unanswered(b, b_own, a, a_own)


def _unspaced(words: list[Word]) -> str:
    """The words run together, except where that would make one number of two."""
    return "".join(
        f" {word}" if index and word[:1].isdigit() and words[index - 1][-1:].isdigit() else word
        for index, word in enumerate(words)
    )


def _is_presentation(a_part: list[Word], b_part: list[Word]) -> bool:
    """Whether two runs differ only in spacing, hyphens, or optional markup that just one of them has."""
    if any(word.is_optional for word in a_part) != any(word.is_optional for word in b_part):
        a_part, b_part = ([word for word in part if not word.is_optional] for part in (a_part, b_part))
    if _unspaced(a_part) == _unspaced(b_part):
        return "not" in a_part if "not" in b_part else "not" not in a_part
    # A hyphen joins two words on one side and, after a space, looks like a sign or an option on the other.
    a_joined, b_joined = ("".join("-" * word.follows_hyphen + word for word in part) for part in (a_part, b_part))
    return a_joined == b_joined and "-" in a_joined


def _is_copyright_notice(part: list[Word]) -> bool:
    """Whether words are a closing notice such as "© 2024 Acme Ltd. All rights reserved", and hold no other figure."""
    figures = [word for word in part if word.figure]
    return (
        0 < len(part) <= _MAX_NOTICE_WORDS
        and (part[0] == "©" or (part[0] == "copyright" and ("©" in part or bool(figures))))
        and all(_YEAR.fullmatch(figure) for figure in figures)
        and not any(word.is_negation for word in part)
    )


def _real_ranges(a: list[Word], b: list[Word]) -> Iterator[_Range]:
    """The changed ranges that are more than presentation."""
    ranges = [
        each for each in _changed_ranges(a, b) if not _is_presentation(a[each[0] : each[1]], b[each[2] : each[3]])
    ]
    ranges.reverse()
    while ranges:
        a_start, a_end, b_start, _ = current = ranges.pop()
        # A word that is spaced differently can align with a stray piece of itself, which cuts one change in two.
        if (
            ranges
            and ranges[-1][0] - a_end <= 2
            and _is_presentation(a[a_start : ranges[-1][1]], b[b_start : ranges[-1][3]])
        ):
            ranges.pop()
        else:
            yield current


def _without_one_sided_notice(a: list[Word], b: list[Word]) -> tuple[list[Word], list[Word]]:
    """Both texts' words, less a closing copyright notice if only one of them has any."""
    marks = [
        [at for at in range(max(0, len(words) - _MAX_NOTICE_WORDS), len(words)) if words[at] in _NOTICE_MARKS]
        for words in (a, b)
    ]
    if marks[0] and not marks[1] and _is_copyright_notice(a[marks[0][0] :]):
        return a[: marks[0][0]], b
    if marks[1] and not marks[0] and _is_copyright_notice(b[marks[1][0] :]):
        return a, b[: marks[1][0]]
    return a, b


def _spellings(a_part: list[Word], b_part: list[Word]) -> tuple[str | None, str | None]:
    """Two words one keystroke apart, of which the first is in no dictionary. Names and first letters never qualify."""
    if len(a_part) == len(b_part) == 1:
        pair = [*a_part, *b_part]
        if (
            all(word.written.islower() and word.isalpha() and not word.figure for word in pair)
            and max(map(len, pair)) >= _MIN_TYPO_LETTERS
            and pair[0][0] == pair[1][0]
            and OSA.distance(*pair) == 1
        ):
            unknown, other = sorted(map(str, pair), key=lambda word: (word in _dictionary(), word))
            if unknown not in _dictionary():
                return unknown, other
    return None, None


def _changed_ranges(a: list[Word], b: list[Word]) -> Iterator[_Range]:
    is_small = len(a) * len(b) <= _MAX_CELLS
    operations = Indel.editops(a, b) if is_small else Levenshtein.editops(a, b, score_hint=64)
    a_done = b_done = 0
    for a_start, b_start, size in operations.as_matching_blocks():
        if a_start > a_done or b_start > b_done:
            yield a_done, a_start, b_done, b_start
        a_done, b_done = a_start + size, b_start + size


def _aligned_share(a: list[Word], b: list[Word]) -> float:
    """The share of the shorter text's words that the longer has in the same order."""
    shorter, longer = sorted([len(a), len(b)])
    if not shorter:
        return 0.0
    if shorter * longer <= _MAX_CELLS:
        return LCSseq.similarity(a, b) / shorter
    distance = Levenshtein.distance(a, b, score_cutoff=_MAX_BANDED_EDITS, score_hint=64)
    return 0.0 if distance > _MAX_BANDED_EDITS else (longer - distance) / shorter


def _figures_lacking(part: list[Word], other: list[Word]) -> list[str]:
    values = {word.figure for word in other}
    return [word.written for word in part if word.figure and word.figure not in values]


def _edits(a: list[Word], b: list[Word]) -> list[Edit]:
    ranges = list(_real_ranges(a, b))
    removed = Counter(word for start, end, _, _ in ranges for word in a[start:end])
    added = Counter(word for _, _, start, end in ranges for word in b[start:end])
    only_moves = removed == added
    removed_runs = {tuple(a[start:end]) for start, end, _, _ in ranges if end - start >= 3}
    edits: list[Edit] = []
    for a_start, a_end, b_start, b_end in ranges:
        a_part, b_part = a[a_start:a_end], b[b_start:b_end]
        unknown, other = _spellings(a_part, b_part)
        edits.append(
            {
                "a_words": written(a_part[:_QUOTED_WORDS]),
                "b_words": written(b_part[:_QUOTED_WORDS]),
                "word_count": max(len(a_part), len(b_part)),
                "is_at_end": a_start == b_start == 0 or (a_end == len(a) and b_end == len(b)),
                "is_moved": only_moves or tuple(b_part) in removed_runs,
                "a_figures": _figures_lacking(a_part, b_part),
                "b_figures": _figures_lacking(b_part, a_part),
                "a_negations": sum(word.is_negation for word in a_part),
                "b_negations": sum(word.is_negation for word in b_part),
                "unknown_spelling": unknown,
                "other_spelling": other,
                "other_is_known": other is not None and other in _dictionary(),
            }
        )
    return edits


def compare(a: Reading, b: Reading) -> WordDiff:
    """Describe how two texts differ, passing over presentation and boilerplate that only one of them has."""
    a_skipped, b_skipped = _one_sided_boilerplate(a, b)
    a_words, b_words = _without_one_sided_notice(a.without(a_skipped), b.without(b_skipped))
    share = _aligned_share(a_words, b_words)
    return {
        "aligned_share": share,
        "skips_boilerplate": bool(a_skipped or b_skipped),
        "a_only_figures": [spelling for value, spelling in a.figures.items() if value not in b.figures][:5],
        "b_only_figures": [spelling for value, spelling in b.figures.items() if value not in a.figures][:5],
        "a_negations": a.negations,
        "b_negations": b.negations,
        "edits": _edits(a_words, b_words) if share >= _MIN_ALIGNED else None,
    }
