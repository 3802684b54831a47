"""Turns an alignment into changes: what was left unmatched, what is spelt two ways, and how the rest is spaced."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from neardup_udfs.text import spelling
from neardup_udfs.text.alignment import Span, Stretch, Text
from neardup_udfs.text.layout import CODE
from neardup_udfs.text.marks import ROLES
from neardup_udfs.text.words import WORD_KINDS, Token

_NOTATIONS = {"date": "date spelling", "number": "number spelling", "address": "address spelling"}
_NOTATIONS |= dict.fromkeys(["raised", "lowered"], "raised spelling")
_COLUMN_SPACES = 3
_MOST_FLATTENED_TOKENS = 24
_CELLS = (ROLES.index("cell"), ROLES.index("empty cell"))
_HEADING_MARK = ROLES.index("heading mark")
_FURNITURE = (ROLES.index("page number"), ROLES.index("running line"))
_RAISING = re.compile(r"</?(?:sup|sub|inf)>|[\^_]\{|[()}\s]")
_NEWLINE = re.compile(r"[^\S\n]*\n\s*")
_BLANK_LINE = re.compile(r"\n\s*\n")
_INNER_SPACE = re.compile(r"(?<=\S)\s+(?=\S)")
_SPACING_TAG = re.compile(r"</?(?:[bh]r|p|div|li|h\d)\b", re.I)


class Change(NamedTuple):
    """A span of each text, and the kind of difference between them."""

    kind: str
    a_span: Span
    b_span: Span
    a_tokens: Sequence[Token] = ()
    b_tokens: Sequence[Token] = ()
    # A mark around words that only its side has. Those words are the difference, and have a change of their own.
    goes_with_words: bool = False


def _change(kind: str, a: Sequence[Token], b: Sequence[Token], a_at: int, b_at: int) -> Change:
    return Change(
        kind, (a[0].start, a[-1].end) if a else (a_at, a_at), (b[0].start, b[-1].end) if b else (b_at, b_at), a, b
    )


def _respelt(a: Token, b: Token) -> str:
    """The kind of difference between two tokens that line up."""
    if a.key != b.key:
        return ROLES[a.role]
    if a.role in _CELLS or b.role in _CELLS:
        return "cell border"
    if "link target" in (ROLES[a.role], ROLES[b.role]):
        return "address spelling"
    if "list number" in (ROLES[a.role], ROLES[b.role]):
        return "number spelling"
    if a.kind == "word" and spelling.plain(a.text) != spelling.plain(b.text):
        return "case"
    return _NOTATIONS.get(a.kind, "typography")


def _runs(tokens: Sequence[Token]) -> tuple[list[list[Token]], Sequence[Token], list[list[Token]]]:
    """The runs of marks before the content, the content with the marks inside it, and the runs after it."""
    content = [at for at, token in enumerate(tokens) if not token.role]
    first, last = (content[0], content[-1] + 1) if content else (len(tokens), len(tokens))
    before, after = (
        [list(run) for _, run in groupby(part, lambda each: each.role)] for part in (tokens[:first], tokens[last:])
    )
    return before, tokens[first:last], after


def _is_flattened(a: Sequence[Token], b: Sequence[Token]) -> bool:
    """Whether two sides have the same characters, which one raises, lowers or brackets and the other does not."""
    if not (a and b) or len(a) + len(b) > _MOST_FLATTENED_TOKENS:
        return False
    a_text, b_text = ("".join(token.text for token in side) for side in (a, b))
    return a_text != b_text and _RAISING.sub("", a_text) == _RAISING.sub("", b_text)


def _is_one_date(a: Sequence[Token], b: Sequence[Token]) -> bool:
    """Whether one side is a date, and the other is that date cut into tokens by marks, as in `12 **March**`."""
    if not any(len(side) == 1 and side[0].kind == "date" for side in (a, b)):
        return False
    a_text, b_text = ("".join("".join(token.text.split()) for token in side if not token.role) for side in (a, b))
    return a_text == b_text and any(token.role for token in (*a, *b))


def _unmatched(a: Sequence[Token], b: Sequence[Token], a_at: int, b_at: int) -> Iterator[Change]:
    """The changes between two matches. Marks and furniture get rows of their own, so that each is judged alone."""
    if _is_one_date(a, b):
        for mark in (token for token in (*a, *b) if token.role):
            a_marks, b_marks = ([mark], ()) if mark in a else ((), [mark])
            yield _change(ROLES[mark.role], a_marks, b_marks, a_at, b_at)
        return
    (a_before, a_content, a_after), (b_before, b_content, b_after) = _runs(a), _runs(b)
    kinds = {token.kind for token in (*a_content, *b_content)}
    kind = "words" if kinds & WORD_KINDS else "punctuation" if kinds == {"punctuation"} else "symbol"
    if kind == "words" and _is_flattened(a_content, b_content):
        kind = "flattened"
    parts: list[tuple[str, Sequence[Token], Sequence[Token]]] = [
        *((ROLES[run[0].role], run, ()) for run in a_before),
        *((ROLES[run[0].role], (), run) for run in b_before),
        *([(kind, a_content, b_content)] if kinds else []),
        *((ROLES[run[0].role], run, ()) for run in a_after),
        *((ROLES[run[0].role], (), run) for run in b_after),
    ]
    for part in parts:
        goes_with_words = kind == "words" and not (a_content and b_content) and bool(part[1]) == bool(a_content)
        yield (change := _change(*part, a_at, b_at)._replace(goes_with_words=goes_with_words and part[0] in ROLES))
        a_at, b_at = change.a_span[1], change.b_span[1]


class _Gap(NamedTuple):
    """What lies between one side's last match and its next."""

    text: Text
    start: int
    left: Sequence[Token]
    token: Token

    @property
    def space(self) -> str:
        """What parts the two matches, the marks between them aside: a line break, a space or nothing."""
        between = self.text.text[self.start : self.token.start]
        if "\n" in between:
            return "\n"
        is_parted = any(mark.role in _CELLS or _SPACING_TAG.match(mark.text) for mark in self.left)
        return " " if is_parted or len(between) > sum(len(mark.text) for mark in self.left) else ""

    @property
    def last_space(self) -> Span:
        return self.left[-1].end if self.left else self.start, self.token.start

    @property
    def line_break(self) -> Span | None:
        """The first line break, if it is more than wrapping."""
        found = _NEWLINE.search(self.text.text, self.start, self.token.start)
        if found and self.text.text.index("\n", found.start()) in self.text.breaks:
            return None if any(mark.role in _FURNITURE for mark in self.left) else found.span()
        return None

    @property
    def is_beside_mark(self) -> bool:
        return bool(self.token.role or self.text.roles[self.start - 1])

    @property
    def depth(self) -> int | None:
        """How deep the line is nested, if the match opens one."""
        openers = [token.start for token in (self.token, *self.left[::-1][:2]) if token.start in self.text.depths]
        return self.text.depths[openers[0]] if openers else None


def _whitespace(a: _Gap, b: _Gap, *, is_first: bool) -> Iterator[Change]:
    """Wrapping is no difference. A space against none is, and so are columns, nesting and any other line break."""
    if not is_first and all(token.role for token in (*a.left, *b.left)) and a.space != b.space:
        is_code = a.text.fenced[a.token.start] and b.text.fenced[b.token.start]
        if _HEADING_MARK in (a.token.role, a.text.roles[a.start - 1]) and a.is_beside_mark and b.is_beside_mark:
            pass  # Hashes stand before a heading, and an underline after it.
        elif not is_code and "\n" in (a.space, b.space) and (a.line_break or b.line_break):
            yield Change("line break", a.line_break or a.last_space, b.line_break or b.last_space)
        elif is_code or not ((a.space and b.space) or (a.is_beside_mark and b.is_beside_mark)):
            yield Change("spacing", a.last_space, b.last_space)
    if not (a.left or b.left) and a.space == b.space == " ":
        widths = a.token.start - a.start, b.token.start - b.start
        is_code = all(
            gap.text.contexts[gap.start] == CODE or gap.text.standing(gap.start).kind == "code" for gap in (a, b)
        )
        if (
            widths[0] != widths[1]
            and (is_code or max(widths) >= _COLUMN_SPACES)
            and not (a.is_beside_mark or b.is_beside_mark)
        ):
            yield Change("columns", a.last_space, b.last_space)
    if a.depth is not None and b.depth is not None and a.depth != b.depth:
        yield Change("indentation", (a.token.start, a.token.start), (b.token.start, b.token.start))


def _is_capitalised(loud: Text, word: Token, plain: Text, other: Token) -> bool:
    """Whether prose in capitals has this word where the other side has an ordinary one, unlike `mW` or `pH`."""
    return (
        word.text == other.text.upper()
        and other.text.isalpha()
        and other.text[1:] == other.text[1:].lower()
        and not (word.role or other.role or loud.contexts[word.start] or plain.contexts[other.start])
        and loud.is_in_capitals(word.start)
    )


def changes(a: Text, b: Text, stretch: Stretch) -> Iterator[Change]:
    """Every change within a stretch, in order. Ordinary words in a row that one side has in capitals are one."""
    a_done = b_done = 0
    a_at, b_at = stretch.a_span[0], stretch.b_span[0]
    a_run: list[Token] = []
    b_run: list[Token] = []
    for a_index, b_index in stretch.matches():
        a_token, b_token = stretch.a_tokens[a_index], stretch.b_tokens[b_index]
        a_left, b_left = stretch.a_tokens[a_done:a_index], stretch.b_tokens[b_done:b_index]
        between = list(_unmatched(a_left, b_left, a_at, b_at)) if a_left or b_left else []
        if between or a_token.start in a.depths or a.text[a_at : a_token.start] != b.text[b_at : b_token.start]:
            between += _whitespace(_Gap(a, a_at, a_left, a_token), _Gap(b, b_at, b_left, b_token), is_first=not a_done)
            between.sort(key=lambda change: change.a_span[0] + change.b_span[0])
        differs = a_token.text != b_token.text or a_token.key != b_token.key
        if differs and a_token.kind == "date":
            differs = a_token.text.split() != b_token.text.split()
        runs_on = differs and (_is_capitalised(a, a_token, b, b_token) or _is_capitalised(b, b_token, a, a_token))
        if a_run and (between or not runs_on):
            yield _change("case", a_run, b_run, a_at, b_at)
            a_run, b_run = [], []
        yield from between
        if runs_on:
            a_run.append(a_token)
            b_run.append(b_token)
        elif differs:
            yield _change(_respelt(a_token, b_token), [a_token], [b_token], a_at, b_at)
        a_done, b_done, a_at, b_at = a_index + 1, b_index + 1, a_token.end, b_token.end
    if a_run:
        yield _change("case", a_run, b_run, a_at, b_at)
    yield from _unmatched(stretch.a_tokens[a_done:], stretch.b_tokens[b_done:], a_at, b_at)


def _paragraph_ends(a: Text, b: Text, found: Sequence[Change]) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """The gaps between words that both texts share, where only one has a blank line."""
    a_done = b_done = 0
    for change in [*found, Change("", (len(a.text),) * 2, (len(b.text),) * 2)]:
        a_span, b_span = (a_done, change.a_span[0]), (b_done, change.b_span[0])
        a_shared, b_shared = a.text[slice(*a_span)], b.text[slice(*b_span)]
        if a_shared != b_shared and a_shared.split() == b_shared.split():
            gaps = list(_INNER_SPACE.finditer(a.text, *a_span)), list(_INNER_SPACE.finditer(b.text, *b_span))
            for a_gap, b_gap in zip(*gaps, strict=False):
                if (a_gap[0].count("\n") > 1) != (b_gap[0].count("\n") > 1):
                    yield a_gap, b_gap
        a_done, b_done = change.a_span[1], change.b_span[1]


def with_moved_paragraphs(a: Text, b: Text, found: list[Change]) -> list[Change]:
    """Parting or joining paragraphs is wrapping. Doing both takes a sentence from one paragraph to another."""
    if not (_BLANK_LINE.search(a.text) and _BLANK_LINE.search(b.text)):
        return found
    ends = [gaps for gaps in _paragraph_ends(a, b, found) if "\f" not in gaps[0][0] + gaps[1][0]]
    if len({a_gap[0].count("\n") > 1 for a_gap, _ in ends if a.text[a_gap.start() - 1] in ".!?"}) < 2:
        return found
    moved = [Change("paragraph", a_gap.span(), b_gap.span()) for a_gap, b_gap in ends]
    return sorted([*found, *moved], key=lambda change: change.a_span[0] + change.b_span[0])
