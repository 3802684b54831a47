"""Writes the lines of a PDF page, with what their places show: paragraphs, indented code, columns and raised text."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_low

from neardup_udfs.inputs.documents.looks import BOLD, SMALL, Marks, between, with_marks
from neardup_udfs.inputs.documents.pdf_page import Glyph, Line
from neardup_udfs.inputs.documents.writing import table_row

# Distances are in heights of the line.
_PARAGRAPH_GAP = 0.45
_COLUMN_GAP = 0.85
_SHIFT = 0.1
_STRIPES = re.compile(r"\[on (grey|pale blue)\b")
_WRAPPED_LINK = re.compile(r"(\]\(\S+\))\n(?P<start>> )?\[(?P<rest>[^\]\n]*\1)")


def write_page(lines: list[Line]) -> str:
    texts = [text for block in _blocks(lines) for text in block]
    for at, (before, line) in enumerate(pairwise(lines)):
        if before.box.bottom - line.box.top < _PARAGRAPH_GAP * line.height:
            shared = before.glyphs[-1].marks & line.glyphs[0].marks
            texts[at : at + 2] = _carried_over(texts[at], texts[at + 1], shared)
    gaps = [before.box.bottom - line.box.top for before, line in pairwise(lines)]
    usual = median_low([gap for gap in gaps if gap > -1] or [0]) if len(gaps) > 2 else 0
    is_heading = [line.is_heading and not text.startswith("|") for line, text in zip(lines, texts, strict=True)]
    parts: list[str] = []
    for at, (line, gap, text) in enumerate(zip(lines, [0, *gaps], texts, strict=False)):
        is_row = text.startswith("|") and texts[at - 1].startswith("|")
        is_apart = gap > min(usual, line.height) + _PARAGRAPH_GAP * line.height and not is_row
        is_like_last = at > 0 and is_heading[at - 1] and abs(lines[at - 1].height - line.height) < _SHIFT * line.height
        if is_heading[at] and is_like_last and -line.height < gap < _PARAGRAPH_GAP * line.height:
            parts += [" ", text]
            continue
        is_apart |= is_heading[at] or is_heading[at - 1]
        # A page does not show a heading's level.
        parts += ["\n\n" if is_apart else "\n"] * (at > 0) + ["> " * line.is_quoted + "## " * is_heading[at] + text]
    text, count = "".join(parts), 1
    while count:
        text, count = _WRAPPED_LINK.subn(r"\n\g<start>\g<rest>", text)
    # A lone half of a surrogate pair cannot be stored.
    return text.encode("utf-8", "replace").decode()


def _carried_over(before: str, text: str, shared: Marks) -> tuple[str, str]:
    """Emphasis that a line's end cuts in two is one."""
    for opening, closing in sorted(shared, reverse=True):
        if before.endswith(closing) and text.startswith(opening) and not opening.startswith("["):
            before, text = before.removesuffix(closing), text.removeprefix(opening)
    return before, text


def _blocks(lines: list[Line]) -> Iterator[list[str]]:
    """Figures and lone signs are of one width in any font, so code must have some letters."""
    runs = [(is_even, list(same)) for is_even, same in groupby(lines, _is_monospaced)]
    for is_code, alike in groupby(runs, lambda run: run[0] and any(map(_has_letters, run[1]))):
        group = [line for _, run in alike for line in run]
        if is_code:
            margin = min(line.box.left for line in group)
            yield [
                " " * round((line.box.left - margin) / line.glyphs[0].box.width) + _marked(line, line.glyphs)
                for line in group
            ]
        else:
            yield from _tables(group)


def _has_letters(line: Line) -> bool:
    return len({glyph.text for glyph in line.glyphs if glyph.text.isalpha()}) > 3


def _is_monospaced(line: Line) -> bool:
    widths = [glyph.box.width for glyph in line.glyphs]
    return min(widths) > 0 and max(widths) < 1.1 * min(widths) and max(widths) < 0.7 * line.height


def _tables(lines: list[Line]) -> Iterator[list[str]]:
    """Lines with wide gaps, one after another, are rows. Each piece goes into the column that it stands in."""
    rows = [(line, _cells(line)) for line in lines]
    start = 0
    while start < len(rows):
        end = start + 1
        if len(rows[start][1]) > 1:
            end = _table_end(rows, start)
        if end - start == 1:
            yield [_marked(lines[start], lines[start].glyphs)]
        else:
            _drop_table_style(lines[start:end])
            edges = _column_edges([cell for _, cells in rows[start:end] for cell in cells])
            yield [_row(line, cells, edges) for line, cells in rows[start:end]]
        start = end


def _drop_table_style(rows: list[Line]) -> None:
    """A theme gives the header, a first row of names in bold or on a band, its look. It may shade every second row."""
    shared = [frozenset.intersection(*(glyph.marks for glyph in row.glyphs)) for row in rows]
    is_set_off = any(mark == BOLD or mark[0].startswith("[white") for mark in shared[0])
    styled = [(rows[0], shared[0])] if is_set_off and not re.search(r"\d", rows[0].plain()) else []
    for start in (1, 2):
        if len(stripes := shared[start::2]) > 1:
            fills = frozenset.intersection(*stripes).difference(*shared[3 - start :: 2])
            styled += [(row, frozenset(mark for mark in fills if _STRIPES.match(mark[0]))) for row in rows[start::2]]
    for row, marks in styled:
        for glyph in row.glyphs:
            glyph.marks -= marks


def _table_end(rows: list[tuple[Line, list[list[Glyph]]]], start: int) -> int:
    """Where a cell wraps, its lines come before the next cell's, which may stand higher."""
    (top, first), end = rows[start], start + 1
    for at in range(start + 1, len(rows)):
        line, cells = rows[at]
        if line.box.top > top.box.centre[1] or rows[at - 1][0].box.bottom - line.box.top > 3 * line.height:
            break
        if len(cells) > 1 or line.box.left > first[0][-1].box.right:
            end = at + 1
        elif line.is_heading or line.box.right > first[1][0].box.left:
            break
    return end


def _cells(line: Line) -> list[list[Glyph]]:
    cells = [line.glyphs[:1]]
    for before, glyph in pairwise(line.glyphs):
        is_after_marker = len(cells) == 1 and len(cells[0]) <= 4 and before.text in ".)-•◦▪"
        if glyph.box.left - before.box.right > _COLUMN_GAP * line.height and not is_after_marker:
            cells.append([])
        cells[-1].append(glyph)
    return cells


def _column_edges(cells: list[list[Glyph]]) -> list[float]:
    """The right edge of each column."""
    edges: list[float] = []
    for left, right in sorted((cell[0].box.left, cell[-1].box.right) for cell in cells):
        if edges and left <= edges[-1]:
            edges[-1] = max(edges[-1], right)
        else:
            edges.append(right)
    return edges


def _row(line: Line, cells: list[list[Glyph]], edges: list[float]) -> str:
    columns: list[list[Glyph]] = [[] for _ in edges]
    for cell in cells:
        columns[min(sum(edge < cell[0].box.left for edge in edges), len(edges) - 1)] += cell
    return table_row(_marked(line, glyphs) for glyphs in columns)


def _marked(line: Line, glyphs: list[Glyph]) -> str:
    shifts = dict(zip(map(id, glyphs), _shifts(line, glyphs), strict=True))
    parts = []
    for link, linked in groupby(glyphs, lambda glyph: glyph.link):
        runs = []
        for (is_struck, shift), same in groupby(linked, lambda glyph: (glyph.is_struck, shifts[id(glyph)])):
            natural = {SMALL} if shift else set()
            run = [(" " * glyph.follows_space + glyph.text, glyph.marks - natural) for glyph in same]
            run = _within(run, f"{shift}{{", "}") if shift else run
            runs += _within(run, "~~", "~~") if is_struck else run
        shown = "".join(text for text, _ in runs).strip()
        is_bare = not link or shown in (link, link.removesuffix("/"), link.removeprefix("mailto:"))
        parts += runs if is_bare else _within(runs, "[", f"]({link})")
    return with_marks(parts).strip()


def _shifts(line: Line, glyphs: list[Glyph]) -> list[str]:
    """`^` for a raised glyph, `_` for a lowered one. In turned text every glyph has a baseline of its own."""
    base = median_low([glyph.baseline for glyph in glyphs if glyph.box.height > 0.9 * line.height] or [line.baseline])
    offsets = [(glyph.baseline - base) / line.height for glyph in glyphs]
    if any(abs(offset) > 0.8 for offset in offsets):
        return [""] * len(glyphs)
    return ["^" if offset > _SHIFT else "_" if offset < -_SHIFT else "" for offset in offsets]


def _within(runs: list[tuple[str, Marks]], opening: str, closing: str) -> list[tuple[str, Marks]]:
    """As one run, which has the marks that all of them share."""
    shared = frozenset.intersection(*(marks for _, marks in runs))
    return [(between(with_marks([(text, marks - shared) for text, marks in runs]), opening, closing), shared)]
