"""Reads a whole text as words, with its dates made single words and its boilerplate lines marked."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

from neardup_udfs.text import markup
from neardup_udfs.text.words import MONTHS, Word, line_words

_MONTH_NUMBERS = {name: number for number, month in enumerate(MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}
_UNIT_SPELLINGS = """second sec, minute min, hour hr, day, week, month, year, kb kilobyte, mb megabyte, gb gigabyte,
    tb terabyte, mg milligram, g gram, kg kilogram, mm, cm, km, mile, % percent, $ dollar, € euro"""
_UNITS = {name: names.split()[0] for names in _UNIT_SPELLINGS.split(",") for name in names.split()}
# A line may be wrapped between a hyphen and the number that it joins.
_WRAPPED_NUMBER = re.compile(r"(?:(?<=\d-)|(?<=\S( )-))\r?\n(?=\d)")
_DAY_SUFFIXES = {"st", "nd", "rd", "th", "of"}


def _is_day(word: Word) -> bool:
    return not word.is_optional and word.isascii() and word.isdigit() and len(word) <= 2 and 1 <= int(word) <= 31


def _date_at(words: list[Word], month: int) -> tuple[int, int, Word] | None:
    """The date around the month name at an index, and the range of words that it takes up."""
    before, after = month - 1, month + 1
    while before > max(0, month - 3) and words[before] in _DAY_SUFFIXES:
        before -= 1
    if before >= 0 and _is_day(words[before]) and not (after < len(words) and _is_day(words[after])):
        start, day = before, words[before]
    elif after < len(words) and _is_day(words[after]):
        start, day = month, words[after]
        after += 2 if words[after + 1 : after + 2] in (["st"], ["nd"], ["rd"], ["th"]) else 1
    else:
        return None
    value = f"{_MONTH_NUMBERS[words[month]]:02}-{int(day):02}"
    if after < len(words) and len(words[after]) == 4 and words[after].isdigit():
        value, after = f"{words[after]}-{value}", after + 1
    return start, after, Word(value, written(words[start:after]), value)


def _join_dates(words: list[Word]) -> list[Word]:
    if _MONTH_NUMBERS.keys().isdisjoint(words):
        return words
    joined: list[Word] = []
    done = 0
    for index, word in enumerate(words):
        if word in _MONTH_NUMBERS and (found := _date_at(words, index)) and found[0] >= done:
            joined += [*words[done : found[0]], found[2]]
            done = found[1]
    return joined + words[done:]


def written(words: list[Word]) -> str:
    """The words as their text spells them."""
    return " ".join(word.written for word in words)


@dataclass(frozen=True)
class Reading:
    """A text's words, line by line. `shared` has its boilerplate lines, and `running` those beside page numbers."""

    lines: list[list[Word]]
    shared: dict[int, str]
    running: set[int]

    def without(self, left_out: set[int]) -> list[Word]:
        """The words of all lines but some."""
        if not left_out:
            return self.words
        return _join_dates([word for index, line in enumerate(self.lines) if index not in left_out for word in line])

    @cached_property
    def words(self) -> list[Word]:
        """All the words."""
        return _join_dates(list(chain.from_iterable(self.lines)))

    @cached_property
    def stream(self) -> str:
        """The words in one string, in which a line can be looked for however it is wrapped."""
        return f" {' '.join(chain.from_iterable(self.lines))} "

    @cached_property
    def figures(self) -> dict[str, str]:
        """Each figure's value and spelling, link targets and list numbers aside."""
        return {word.figure: word.written for word in self.words if word.figure and not word.is_optional}

    @cached_property
    def units(self) -> dict[str, dict[str, str]]:
        """For each figure that has units, their kinds and how each is written with it."""
        found: dict[str, dict[str, str]] = {}
        for word, following in pairwise(self.words):
            if word.figure and (unit := _UNITS.get(following.lower().removesuffix("s"))):
                found.setdefault(word.figure, {})[unit] = written([word, following])
        return found

    @cached_property
    def negations(self) -> list[str]:
        """The negations outside boilerplate."""
        return [word.written for word in self.without(set(self.shared)) if word.is_negation]


def _keep_lone_values(raw_lines: list[str], lines: list[list[Word]]) -> None:
    """Numbers alone on their lines pass for page numbers only if they count up by one and answer no label."""
    lone = [at for at, line in enumerate(lines) if len(line) == 1 and line[0].is_optional and line[0].isdigit()]
    counts_up = all(int(lines[later][0]) == int(lines[at][0]) + 1 for at, later in pairwise(lone))
    for at in lone:
        if not counts_up or (at and raw_lines[at - 1].rstrip().endswith(":")):
            lines[at][0].is_optional = False


def _keep_comment_marks(raw_lines: list[str], lines: list[list[Word]]) -> None:
    """In fenced code, a leading # switches a line off."""
    is_code = False
    for line, words in zip(raw_lines, lines, strict=True):
        is_code ^= line.lstrip().startswith("```")
        if is_code and line.lstrip().startswith("#"):
            words.insert(0, Word("#", "#"))


def read(text: str, boilerplate: frozenset[str]) -> Reading:
    """Read a text, given those of its lines that are boilerplate. Page numbers are dropped."""
    unwrapped = _WRAPPED_NUMBER.sub(r"\1", text) if "-\n" in text or "-\r" in text else text
    raw_lines = [line for line in unwrapped.split("\n") if line and not line.isspace()]
    cleaned = [markup.clean(line) for line in raw_lines]
    pages = {at for at, line in enumerate(cleaned) if markup.is_page_line(line)}
    lines = [line_words(markup.without_page_number(line) if at in pages else line) for at, line in enumerate(cleaned)]
    _keep_lone_values(raw_lines, lines)
    if "```" in text:
        _keep_comment_marks(raw_lines, lines)

    pages |= {at for at, line in enumerate(cleaned) if markup.may_be_page_line(line)}
    beside = [at for page in pages for at in (page - 1, page + 1) if 0 <= at < len(cleaned)]
    repeats = Counter(raw_lines[at] for at in set(beside))
    running = pages | {at for at in beside if repeats[raw_lines[at]] > 1 or raw_lines[at] in boilerplate}
    shared = {
        at: f" {' '.join(lines[at])} "
        for at, line in enumerate(raw_lines)
        if lines[at] and (at in running or line in boilerplate)
    }
    return Reading(lines, shared, running)
