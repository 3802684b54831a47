"""Aligns the words of two texts and describes where they differ. SQL rules decide what the differences mean."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import TypedDict

from rapidfuzz.distance import OSA, Indel, LCSseq, Levenshtein

from neardup_udfs.text import furniture
from neardup_udfs.text.reading import Reading, written
from neardup_udfs.text.words import Word

# Below this share of aligned words an alignment is chance, so no edits are listed.
_MIN_ALIGNED = 0.5
# The best alignment takes memory for every two words. Longer texts get a banded one, up to this many edits.
_MAX_CELLS = 50_000_000
_MAX_BANDED_EDITS = 20_000
_MIN_TYPO_LETTERS = 5
_QUOTED_WORDS = 40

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


def _unspaced(words: list[Word]) -> str:
    """The words run together, except where that would make one number of two."""
    return "".join(
        f" {word}" if index and word[:1].isdigit() and words[index - 1][-1:].isdigit() else word
        for index, word in enumerate(words)
    )


def _negating_words(words: list[Word]) -> list[str]:
    """Spacing changes the meaning of these: not able and notable, now here and nowhere, a typical and atypical."""
    return [word for at, word in enumerate(words) if word in ("not", "nowhere") or (at == 0 and word.written == "a")]


def _is_presentation(a_part: list[Word], b_part: list[Word]) -> bool:
    """Whether two runs differ only in spacing, hyphens, or optional markup that just one of them has."""
    if any(word.is_optional for word in a_part) != any(word.is_optional for word in b_part):
        a_part, b_part = ([word for word in part if not word.is_optional] for part in (a_part, b_part))
    if _unspaced(a_part) == _unspaced(b_part):
        return _negating_words(a_part) == _negating_words(b_part)
    # A hyphen joins two words on one side and, after a space, looks like a sign or an option on the other.
    a_joined, b_joined = ("".join("-" * word.follows_hyphen + word for word in part) for part in (a_part, b_part))
    return a_joined == b_joined and "-" in a_joined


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


def _spellings(a_part: list[Word], b_part: list[Word]) -> tuple[str | None, str | None]:
    """Two words one keystroke apart, the first in no dictionary. Names, first letters and endings don't count."""
    if len(a_part) == len(b_part) == 1:
        pair = [*a_part, *b_part]
        if (
            all(word.written.islower() and word.isalpha() and not word.figure for word in pair)
            and max(map(len, pair)) >= _MIN_TYPO_LETTERS
            and pair[0][0] == pair[1][0]
            and OSA.distance(*pair) == 1
            and min(pair, key=len) != max(pair, key=len)[:-1]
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


def _figures_only_in(reading: Reading, other: Reading) -> list[str]:
    """A few of the figures that the other text lacks, or has only with other units."""
    lacking = [spelling for value, spelling in reading.figures.items() if value not in other.figures]
    for value in sorted(reading.units.keys() & other.units.keys()):
        lacking += [spelling for unit, spelling in reading.units[value].items() if unit not in other.units[value]]
    return lacking[:5]


def compare(a: Reading, b: Reading) -> WordDiff:
    """Describe how two texts differ, passing over presentation and boilerplate that only one of them has."""
    a_skipped, b_skipped = furniture.one_sided_lines(a, b)
    a_words, b_words = furniture.without_one_sided_notice(a.without(a_skipped), b.without(b_skipped))
    share = _aligned_share(a_words, b_words)
    return {
        "aligned_share": share,
        "skips_boilerplate": bool(a_skipped or b_skipped),
        "a_only_figures": _figures_only_in(a, b),
        "b_only_figures": _figures_only_in(b, a),
        "a_negations": a.negations,
        "b_negations": b.negations,
        "edits": _edits(a_words, b_words) if share >= _MIN_ALIGNED else None,
    }
