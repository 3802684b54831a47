"""Counts, for each change, the places where its transformation could apply and those where it did.

A converter leaves its mark everywhere, and an author edits one place. A change may be part of several transformations,
such as "bold is dropped" and "all marks are dropped". It is described by the one that explains the most.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from neardup_udfs.text import choices, marks
from neardup_udfs.text.alignment import Span, Text
from neardup_udfs.text.changes import Change
from neardup_udfs.text.tokens import UNSPACED

_MARKUP = ("emphasis", "heading mark", "code mark", "link mark", "ruler", "tag", "escape")
_QUOTES, _DASHES, _WIDE = "[‘’‚‛ʼ“”„«»]", "[‐‑‒–—―−]", "[。、！？，；：]"
_TYPOGRAPHY = [re.compile(each) for each in (_QUOTES, _DASHES, _WIDE, f"{_QUOTES}|{_DASHES}|{_WIDE}|[…ﬀ-ﬆ]")]
_PATTERN = re.compile(r"([*_])[^\s*_]\S*\1")
_SIGNS = re.compile("[®™¶]")
_RAISED = re.compile(r"<(?:sup|sub|inf)>|[\^_]\{|[⁰¹²³⁴-⁹⁺⁻₀-₋]+")
_LINE_END_HYPHEN = re.compile(r"[^\W\d][-‐\xad][ \t\r]*\n")
_SPACE_IN_UNSPACED = re.compile(f"(?<=[{UNSPACED}])[ \u3000]+(?=[{UNSPACED}])")
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n\s*\S")
_LINE_END = re.compile(r"[ \t\r]*(?:\n|\Z)")


class Side(NamedTuple):
    """One text's part in a change."""

    text: Text
    span: Span

    @property
    def written(self) -> str:
        return self.text.text[slice(*self.span)]


class _Part(NamedTuple):
    """A change's part in a transformation: how many places it is, and how many the transformation left as they were."""

    name: Hashable
    share: float
    left: float


@lru_cache(maxsize=32)
def _occurrences(pattern: re.Pattern[str], text: Text) -> int:
    return len(pattern.findall(text.text))


@lru_cache(maxsize=2)
def _closings(text: Text) -> Counter[tuple[str | bool, str]]:
    """The last characters of the headings, and of the lines in and outside lists."""
    ends = Counter[tuple[str | bool, str]](("heading", text.text[end - 1]) for _, end in text.headings)
    ends.update((text.standing(line.start).is_item, line.text[-1]) for line in text.lines)
    return ends


@lru_cache(maxsize=2)
def _paragraph_ends(text: Text) -> int:
    """Those that are not among its `breaks`."""
    return sum(found.start() not in text.breaks for found in _PARAGRAPH_END.finditer(text.text))


@lru_cache(maxsize=2)
def _flush_paragraphs(text: Text) -> int:
    return sum(not depth and not text.contexts[start] for start, depth in text.depths.items())


@lru_cache(maxsize=2)
def _has_only_patterns(text: Text) -> bool:
    """Whether all that looks like emphasis could be a glob or a name, as `*tmp*` and `_id_` could."""
    return bool(text.phrases) and all(_PATTERN.fullmatch(text.text, *span) for span in text.phrases.values())


def _lost_marks(kind: str, side: Side, other: Text) -> Iterator[_Part]:
    own, written = side.text, side.written
    if kind == "bullet" and choices.is_starred(own, side.span[0]):
        return
    share, form = marks.share(kind, written), marks.form(kind, written)
    # An author may take back every choice or edit every glob, so only other marks can show a converter.
    if kind == "emphasis" and (choices.is_marked(own, side.span[0]) or _has_only_patterns(own)):
        share = 0
    # The same goes for backticks, which a shell runs.
    if kind == "code mark" and written == "`":
        share = 0
    left = other.count(*(("cell", "empty cell", "table edge") if "cell" in kind else [kind]))
    # Bullets keep the order of a list, but not where its numbers start.
    left += kind == "list number" and (kind, "1") not in own.marks
    # Nor do they give "step 2" anything to point to.
    left += kind == "list number" and bool(re.search(rf"[^\W\d] \(?{re.escape(written)}\b(?![.,]\d)", other.text))
    yield _Part(kind, share, left)
    if kind in ("emphasis", "code mark"):
        yield _Part((kind, form), share, other.marks.get((kind, form), 0))
    if kind in (*_MARKUP, "bullet", "link target"):
        yield _Part("markup", share * (kind in _MARKUP), other.count(kind, *_MARKUP))


def _heading_case(own: Side, other: Side) -> Iterator[_Part]:
    heading = own.text.text[slice(*own.text.heading_at(own.span[0]))]
    words = re.findall(r"[^\W\d_]+", heading)
    if words and own.written.isupper():
        yield _Part("capitals", 1, sum(word != word.upper() for word in words))
    if words and own.written[0].isupper() and own.written[1:] == other.written[1:]:
        # A short line that nothing marks as a heading may as well give a value, so it must show the style by itself.
        is_marked = (
            heading.startswith("#") or heading.endswith(":") or heading in (text for _, text in own.text.outline)
        )
        yield _Part("title case" if is_marked else heading, 1, sum(word.islower() and len(word) > 4 for word in words))


def _punctuation(own: Side, other: Side) -> Iterator[_Part]:
    mark, (start, end) = own.written, own.span
    is_after_heading = own.text.heading_at(start)[1] == end
    if len(mark) == 1 and (is_after_heading or _LINE_END.match(own.text.text, end)):
        place = ("heading" if is_after_heading else own.text.standing(start).is_item, mark)
        yield _Part(place, 1, _closings(other.text)[place])
    for pattern in _TYPOGRAPHY:
        if other.written and pattern.search(mark) and not pattern.search(other.written):
            # A pair of quotes is one place.
            yield _Part(
                pattern,
                0.5 if pattern is not _TYPOGRAPHY[1] and mark in "“”„«»‘’" else 1,
                _occurrences(pattern, other.text),
            )


def _parts(kind: str, own: Side, other: Side) -> Iterator[_Part]:
    """The transformations that would turn `own` into `other`."""
    written, became, (start, end) = own.written, other.written, own.span
    if kind == "indentation":
        if own.text.depths.get(start) and not own.text.standing(start).is_item:
            yield _Part(kind, 1, sum(map(bool, other.text.depths.values())) + _flush_paragraphs(own.text))
    elif not written:
        return
    elif kind == "line break":
        if "\n" in written:
            yield _Part(kind, 1, len(other.text.breaks) + _paragraph_ends(other.text))
    elif kind in marks.ROLES and not became:
        yield from _lost_marks(kind, own, other.text)
    elif kind in marks.ROLES:
        form = marks.form(kind, written)
        name = kind, form, marks.form(kind, became)
        yield _Part(name, marks.share(kind, written), other.text.marks.get((kind, form), 0))
    elif kind == "case":
        yield from _heading_case(own, other)
    elif kind in ("flattened", "raised spelling") and (count := len(_RAISED.findall(written))):
        yield _Part("raised", count, _occurrences(_RAISED, other.text))
    elif kind == "spacing" and _SPACE_IN_UNSPACED.match(own.text.text, start):
        yield _Part(kind, 1, _occurrences(_SPACE_IN_UNSPACED, other.text))
    elif kind in ("words", "spacing") and _LINE_END_HYPHEN.search(own.text.text, start - 2, end):
        yield _Part("hyphens", 1, 0)
    elif kind == "symbol" and _SIGNS.fullmatch(written + became):
        yield _Part("signs", 1, _occurrences(_SIGNS, other.text))
    elif kind in ("typography", "punctuation"):
        yield from _punctuation(own, other)


@lru_cache(maxsize=1)
def heading_shift(a: Text, b: Text) -> int | None:
    """By how many levels all headings have moved, where two texts have the same ones."""
    a_words, b_words = (
        [re.sub(r"\{#.*|[\W_]", "", text.casefold())[:12] for _, text in each.outline] for each in (a, b)
    )
    if a_words != b_words:
        return None
    shifts = {a_level - b_level for (a_level, _), (b_level, _) in zip(a.outline, b.outline, strict=True)}
    return shifts.pop() if len(shifts) == 1 else None


def count(found: Sequence[Change], a: Text, b: Text) -> list[tuple[int, int] | tuple[None, None]]:
    """For each change, how many places its transformation could apply to, and how many it changed."""
    parts: list[list[tuple[int, _Part]]] = []
    totals: dict[tuple[int, Hashable], float] = defaultdict(float)
    for change in found:
        sides = Side(a, change.a_span), Side(b, change.b_span)
        owners = () if change.goes_with_words and change.kind in _MARKUP else (0, 1)
        parts.append([(own, part) for own in owners for part in _parts(change.kind, sides[own], sides[1 - own])])
        for own, part in parts[-1]:
            totals[own, part.name] += part.share
    counted: list[tuple[int, int] | tuple[None, None]] = []
    for change, listed in zip(found, parts, strict=True):
        options = []
        for own, part in listed:
            changed = math.ceil(totals[own, part.name])
            if change.kind == "line break" and not part.left:
                changed += _paragraph_ends((a, b)[own])
            # What one side loses here and gains there has moved, which no converter does.
            options.append((changed + math.ceil(part.left + totals[1 - own, change.kind]), changed))
        if change.kind == "heading mark" and a.outline and b.outline:
            options = [(len(a.outline), 1 if heading_shift(a, b) is None else len(a.outline))] * (len(a.outline) > 1)
        counted.append(max(options, key=lambda each: (each[0] == each[1], each[1])) if options else (None, None))
    return counted
