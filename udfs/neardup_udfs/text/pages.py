"""Finds the lines that stand around a page's content: page numbers, running headers and footers, and menus."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

_LINE = re.compile(r"(\s*)(\S(?:[^\n\f]*\S)?)")
_OF = r"(?: ?(?:of|/|von|sur|de|di) ?\d{1,4})"
_APART = r"(?:\s+[-–—|·•]\s+|\s{2,})"
_WORDED = rf"(?:page|seite|página|pagina) ?\d{{1,4}}{_OF}?"
_PAGE_LINES = [
    re.compile(rf"(\W{{0,12}}{_WORDED}[^\w.,]{{0,12}})", re.I),
    re.compile(rf"(?:.{{0,80}}?)({_APART}{_WORDED}{_APART}?)(?:(?<=\s).{{0,80}})?|({_WORDED}{_APART}).{{0,80}}", re.I),
    re.compile(rf".{{0,60}} (Page \d{{1,4}}{_OF}?)|\S+://\S+ (\d{{1,4}}/\d{{1,4}})"),
    re.compile(r"([-–—]{1,2} ?\d{1,4} ?[-–—]{1,2}|\[\d{1,4}\]|p\. ?\d{1,4}|第 ?\d{1,4} ?页.{0,10})"),
    re.compile(rf"(\d{{1,4}}{_OF}?)"),
]
_STATED_COUNT = re.compile(rf"(?:page|seite|página|pagina) ?\d+{_OF}", re.I)
_DIGITS = re.compile(r"\d+")
_LONGEST_LINE = 200
# Numbers that follow each other more closely than this are a list or a column.
_LEAST_PAGE_CHARACTERS = 200

_MENU_SEPARATOR = re.compile(r"\s+[|·•»›>/]\s+")
_MENU_WORDS = r"(?:home|about(?: us)?|contact(?: us)?|docs|documentation|blog|help|search|log ?in|sign (?:in|up)|next|"
_MENU_WORDS += r"previous|index|contents|privacy(?: policy)?|terms(?: of (?:use|service))?|sitemap|support)"
_MENU_WORD = re.compile(_MENU_WORDS, re.I)
_MENU_LINE = re.compile(rf"(?:{_MENU_WORDS}\s+){{2,}}{_MENU_WORDS}|skip to (?:main )?content|back to top", re.I)
_BREADCRUMBS = re.compile(r"(?:home|docs|documentation) [»›>] ", re.I)
_MENU_LINES_AT_AN_END = 4


class Line(NamedTuple):
    """A line that is not blank, without the space around it. `page` counts form feeds, from 1."""

    start: int
    text: str
    indent: int
    follows_blank: bool
    page: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Furniture(NamedTuple):
    """A stretch that its place and its repeating show to be furniture."""

    start: int
    end: int
    role: str


def lines_of(text: str, start: int = 0) -> Iterator[Line]:
    """The lines of a text from an offset on."""
    page = 1
    for found in _LINE.finditer(text, start, len(text.rstrip())):
        space = found[1]
        page += space.count("\f")
        indent = len(space.rpartition("\n")[2].rpartition("\f")[2].expandtabs(4))
        yield Line(found.start(2), found[2], indent, found.start() == start or space.count("\n") > 1, page)


def page_number_span(line: str) -> tuple[int, int] | None:
    """Where a line has what could be a page number, alone or set apart from a running header."""
    if len(line) < _LONGEST_LINE and _DIGITS.search(line):
        for pattern in _PAGE_LINES:
            if found := pattern.fullmatch(line):
                return found.span(found.lastindex or 0)
    return None


def _are_a_page_apart(lines: Sequence[Line], places: Sequence[int]) -> list[bool]:
    """For each line but the first, whether a page's worth of text comes before it, and does not lead into it."""
    return [
        lines[later].start - lines[at].end >= _LEAST_PAGE_CHARACTERS and not lines[later - 1].text.endswith(":")
        for at, later in pairwise(places)
    ]


def _numbering(lines: Sequence[Line], spans: dict[int, tuple[int, int]], at_breaks: set[int]) -> set[int]:
    """The lines whose numbers count the pages: one by one through the text, or as its form feeds do."""
    shapes: dict[str, list[tuple[int, int]]] = defaultdict(list)
    counting = set()
    for at, span in spans.items():
        phrase = lines[at].text[slice(*span)]
        value = int(_DIGITS.findall(phrase)[0])
        # At the end of a sentence, even a stated count may be a reference to a page.
        is_set_apart = not _PAGE_LINES[2].fullmatch(lines[at].text) or _PAGE_LINES[1].fullmatch(lines[at].text)
        if is_set_apart and _STATED_COUNT.search(phrase):
            counting.add(at)
        if at in at_breaks or not (at and lines[at - 1].text.endswith(":")):
            shapes[_DIGITS.sub("0", phrase)].append((at, value))
    for shape, listed in shapes.items():
        values = {at: value for at, value in listed if at in at_breaks or not at_breaks}
        if len(values) > 1 and all(later == value + 1 for value, later in pairwise(values.values())):
            found = list(values)
        else:
            found = [at for at in values if at in at_breaks and values[at] == lines[at].page]
        apart = _are_a_page_apart(lines, found)
        # A bare figure may equal its page's number by chance, so it takes several, with a page between them.
        if (shape != "0" or any(apart)) if at_breaks else all(apart):
            counting.update(found)
    return counting


def _is_menu(line: str) -> bool:
    items = _MENU_SEPARATOR.split(line)
    is_listed = len(items) > 2 and all(len(item.split()) <= 4 and not re.search(r"[:!|]", item) for item in items)
    is_known = _BREADCRUMBS.match(line) or sum(bool(_MENU_WORD.fullmatch(item)) for item in items) > 1
    return bool(_MENU_LINE.fullmatch(line) or (is_listed and is_known))


def furniture(lines: Sequence[Line]) -> Iterator[Furniture]:
    """The page numbers, the lines that repeat beside them or beside page breaks, and the menus at either end."""
    firsts = [at for at in range(1, len(lines)) if lines[at].page != lines[at - 1].page]
    at_breaks = {at + step for at in [0, *firsts, len(lines)] for step in (-2, -1, 0, 1)} if firsts else set()
    spans = {at: span for at, line in enumerate(lines) if (span := page_number_span(line.text))}
    counting = _numbering(lines, spans, at_breaks)
    for at in counting:
        line, (first, last) = lines[at], spans[at]
        yield Furniture(line.start, line.start + first, "running line")
        yield Furniture(line.start + first, line.start + last, "page number")
        yield Furniture(line.start + last, line.end, "running line")

    beside = (at_breaks | {at + step for at in counting for step in (-1, 1)} | ({0} if counting else set())) - counting
    nearby = [lines[at] for at in sorted(beside) if 0 <= at < len(lines) and len(lines[at].text) < _LONGEST_LINE]
    repeats = Counter(line.text for line in nearby)
    pages = max(len(firsts) + 1, len(counting))
    for line in nearby:
        if repeats[line.text] >= max(2, pages / 2 - 1) and any(map(str.isalpha, line.text)):
            yield Furniture(line.start, line.end, "running line")
    for line in {*lines[:_MENU_LINES_AT_AN_END], *lines[-_MENU_LINES_AT_AN_END:]}:
        if len(line.text) < _LONGEST_LINE and _is_menu(line.text):
            yield Furniture(line.start, line.end, "menu")
