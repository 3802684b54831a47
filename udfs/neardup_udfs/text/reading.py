"""Reads a whole text as words, with its dates made single words and its boilerplate lines marked."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from neardup_udfs.text import markup
from neardup_udfs.text.words import MONTHS, Word, line_words

_MONTH_NUMBERS = {name: number for number, month in enumerate(MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}
_DAY_SUFFIXES = {"st", "nd", "rd", "th", "of"}


def _is_day(word: Word) -> bool:
    return word.isascii() and word.isdigit() and len(word) <= 2 and 1 <= int(word) <= 31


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
    """A text's words, line by line. `shared` holds the indexes of its boilerplate lines and running footers."""

    lines: list[list[Word]]
    shared: dict[int, str]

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
    def negations(self) -> list[str]:
        """The negations outside boilerplate."""
        return [word.written for word in self.without(set(self.shared)) if word.is_negation]


def read(text: str, boilerplate: frozenset[str]) -> Reading:
    """Read a text, given those of its lines that are boilerplate. Page numbers are dropped."""
    raw_lines = [line for line in text.split("\n") if line and not line.isspace()]
    cleaned = [markup.clean(line) for line in raw_lines]
    page_lines = {index for index, line in enumerate(cleaned) if markup.is_page_line(line)}
    beside_pages = Counter(
        raw_lines[at] for page in page_lines for at in (page - 1, page + 1) if 0 <= at < len(cleaned)
    )
    lines = [[] if index in page_lines else line_words(line) for index, line in enumerate(cleaned)]
    shared = {
        index: f" {' '.join(lines[index])} "
        for index, line in enumerate(raw_lines)
        if lines[index] and (line in boilerplate or beside_pages[line] > 1)
    }
    return Reading(lines, shared)
