"""Reads a text's light structure: which characters are marks or furniture, and which lie in a heading, code or a cell.

Every character keeps its place. A role or a context only describes it, and SQL decides what a difference there means.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from neardup_udfs.text import lists, marks, pages, prose, spelling
from neardup_udfs.text.marks import ROLES
from neardup_udfs.text.pages import Line

# Where two texts give one difference two contexts, the later one here counts.
CONTEXTS = ["prose", "link", "cell", "heading", "code"]
CODE = CONTEXTS.index("code")
# The reader of web pages puts this line above the footer that ends a page.
FOOTER_MARK = "<footer>"

_VISIBLE = re.compile(r"\S")
_FRONT_MATTER = re.compile(r"\A\ufeff?(---|\+\+\+)[ \t\r]*\n[\w-]+ ?[:=].{0,5000}?\n\1(?=[ \t\r]*(?:\n|\Z))", re.S)
_FENCE = re.compile(r"(?:> ?)*(`{3,}|~{3,})(?: ?[\w+#.-]*| ?\{[^{}]*\})")
_RULER = re.compile(r"([=\-~^*#_])(?: ?\1){2,}|[|+]?(?: *:?[-=]{2,}:? *[|+])+(?: *:?[-=]{2,}:?)?|\|(?: *:?-:? *\|)+")
_UNDERLINE = re.compile(r"([=\-~^])\1{2,}")
_QUOTE = re.compile(r"(?:>(?![=>]|\s?[-.\d$€£¥])(?: |$))+")
_HEADING = re.compile(r"(#{1,6})[ \t]+[^=]+?(\s+#+|\s*\{#[\w-]+\})?")
_VALUE = re.compile(r"=|: ")
_SETTING = re.compile(r"[;/*_]|^(?:[A-Z]{2,}|[A-Z][a-z]+[A-Z]\w*) [a-z\d]|^[^A-Z\d]")
_COLUMN_GAP = re.compile(r"\S {3,}\S")
_RUN_IN_HEADING = re.compile(
    r"(?:^|(?<=[.):] ))(?:[A-Z]{3,}(?:[ /&,-]+[A-Z]+){0,6}|[A-Z][a-z]{2,}(?:[ /&,]+[A-Za-z]+){0,4}) ?:",
    re.M,
)
# Bars around one word that has more after it may be an absolute value.
_ROW = re.compile(r"(?!\|\S+\| [^|]*$)\|.*\|.*")
_PIPE = re.compile(r"(?<!\\)\|")
_BLANK_CELL = re.compile(r"\|\s*\||\t *\t|^\t|\t\r?$")

_SAME_PARAGRAPH = r"(?:[^\n]|\n(?![ \t\r]*\n))"
_CODE_SPAN = re.compile(
    rf"((?::[a-z][a-z:-]{{1,30}}:)?(?<!`)(`{{1,2}}))(?!`)({_SAME_PARAGRAPH}{{1,300}}?)(?<!`)(\2)(?!`)"
)
_COMMENT = re.compile(r"<!--.{0,5000}?-->", re.S)
_TARGET = r"((?:[^()\s]|\([^()\s]*\))*)"
_LABEL = r"((?:[^\[\]]|\[[^\[\]]*\]){0,400})"
_PICTURE = re.compile(rf"!\[{_LABEL}\]\({_TARGET}(?: \"[^\"]*\")?\)")
_LINK = re.compile(rf"(?<!!)\[{_LABEL}\]\({_TARGET}(?: \"([^\"]*)\")?\)")
_DEFINITION = re.compile(r"^ {0,3}(\[([^\[\]\n^]{1,200})\]:\s+<?([^\s<>]*[/.#][^\s<>]*)>?)[ \t\r]*$", re.M)
_REFERENCE = re.compile(r"\[([^\[\]]{1,400})(\](?:\[([^\[\]]{0,200})\])?)(?![(:])")
_AUTOLINK = re.compile(r"<(https?://[^\s<>]+)>")
_ANCHOR = re.compile(r"(<a href=[\"']([^\"'\s<>]+)[\"']>)[^<]*(</a>)", re.I)
# A tag with attributes may hide or strike its text, and one that is never closed is a placeholder such as `<name>`.
_TAG = re.compile(r"</?(b|i|em|strong|span|code|tt|kbd|p|div|h[1-6]|[uod]l|li|d[td]|pre|blockquote)>|<[bh]r ?/?>", re.I)
_TAGGED_PHRASE = re.compile(r"<(b|i|em|strong)>.{0,400}?(</\1>)", re.S)
_EMPHASIS = re.compile(
    r"(?<![*/.\\])(?<![A-Za-z\d_])(\*{2,3}(?=[^\s*/,.)])|(?<!\w)(?:\*|_(?!_)|__(?!\w+__))(?=[^\W_]|[`\"“'‘\[(*_]))"
    rf"(?:{_SAME_PARAGRAPH}{{1,400}}?)(?<![\s(/\\])(\1)(?![A-Za-z\d*])"
)
_ESCAPE = re.compile(r"\\(?=[*_\[\]#<>|`])")
_SENTENCE_END = re.compile(r"[.!?]\s+|[。！？]\s*|\n\s*\n\s*")
_THIRD_OF_A_LINE = 30


class Atom(NamedTuple):
    """A stretch that is compared as one token, and the value by which it lines up."""

    end: int
    key: str


class Standing(NamedTuple):
    """Where a line stands: in which kind of text, under how many marks of quotation, and whether in a list's item."""

    kind: str
    quotes: int = 0
    is_item: bool = False


def _quote_depth(line: str) -> int:
    return found[0].count(">") if (found := _QUOTE.match(line)) else 0


class Layout:
    """`roles` and `contexts` index `ROLES` and `CONTEXTS` for each character. The dictionaries go by offset."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.roles = bytearray(len(text))
        self.contexts = bytearray(len(text))
        self.fenced = bytearray(len(text))
        self.atoms: dict[int, Atom] = {}
        # How deep each line is nested, where its indentation is more than wrapping.
        self.depths: dict[int, int] = {}
        # The newlines that say something, unlike those of wrapping.
        self.breaks: set[int] = set()
        # The spans of the headings, and the level and text of those that are marked as such.
        self.headings: list[tuple[int, int]] = []
        self.outline: list[tuple[int, str]] = []
        # How many places have a mark, by its role and form.
        self.marks: dict[tuple[str, str], float] = defaultdict(float)
        # For each mark of emphasis, the span of its phrase with both marks.
        self.phrases: dict[int, tuple[int, int]] = {}
        self._standings: dict[int, Standing] = {}
        self._is_ruled = False
        if front_matter := _FRONT_MATTER.match(text):
            self._atom(*front_matter.span(), "front matter")
        self.lines = list(pages.lines_of(text, front_matter.end() if front_matter else 0))
        self._opening = self.lines[0].start if self.lines else 0
        furniture = [each for each in pages.furniture(self.lines) if each.start < each.end]
        self._read_lines({each.start for each in furniture})
        self._read_inline()
        self.headings.sort()
        self.breaks.discard(-1)  # The last line has no newline.
        for start, end, role in furniture:
            self._mark(start, end, role)

    def count(self, *roles: str) -> float:
        """How many places have a mark of one of the roles."""
        return sum(count for (role, _), count in self.marks.items() if role in roles)

    def standing(self, at: int) -> Standing:
        """How the line at an offset stands."""
        index = bisect_right(self.lines, at, key=lambda line: line.start) - 1
        return self._standings[self.lines[max(index, 0)].start] if self.lines else Standing("unknown")

    def next_visible(self, at: int) -> int:
        """The offset of the first character from an offset on that is no space."""
        return found.start() if (found := _VISIBLE.search(self.text, at)) else len(self.text)

    def heading_at(self, at: int) -> tuple[int, int]:
        """The span of the heading at an offset, or an empty one."""
        index = bisect_right(self.headings, (at, len(self.text))) - 1
        return self.headings[index] if index >= 0 and at < self.headings[index][1] else (at, at)

    def has_columns(self, start: int = 0, end: int | None = None) -> bool:
        """Whether runs of spaces set anything out in columns."""
        return bool(_COLUMN_GAP.search(self.text, start, len(self.text) if end is None else end))

    def is_in_capitals(self, at: int) -> bool:
        """Where a heading, or a line's length of other text, has no small letter, a capital says nothing of a word."""
        if CONTEXTS[self.contexts[at]] == "heading":
            return self.text[slice(*self.heading_at(at))].isupper()
        around = self.text[max(0, at - _THIRD_OF_A_LINE) : at + 2 * _THIRD_OF_A_LINE]
        return len(around) >= _THIRD_OF_A_LINE and around.isupper()

    def sentence_starts(self) -> list[int]:
        """Where each sentence starts, and last where the text ends."""
        ends = (found.end() for found in _SENTENCE_END.finditer(self.text))
        return [0, *(end for end in ends if end < len(self.text) and not self.roles[end - 1]), len(self.text)]

    def _mark(self, start: int, end: int, role: str) -> None:
        self.roles[start:end] = bytes([ROLES.index(role)]) * (end - start)
        written = self.text[start:end]
        self.marks[role, marks.form(role, written)] += marks.share(role, written)

    def _atom(self, start: int, end: int, role: str, key: str | None = None) -> None:
        if start < end:
            self._mark(start, end, role)
            self.atoms[start] = Atom(end, " ".join(self.text[start:end].split()) if key is None else key)

    def _within(self, start: int, end: int, context: str) -> None:
        self.contexts[start:end] = bytes([CONTEXTS.index(context)]) * (end - start)

    def _heading(self, start: int, end: int, mark: str = "") -> None:
        self._within(start, end, "heading")
        self.headings.append((start, end))
        if mark:
            self.outline.append((marks.heading_level(mark), self.text[start:end]))

    def _neighbours(self, at: int) -> tuple[str, str]:
        """The lines that touch a line, above and below it."""
        lines = self.lines
        before = lines[at - 1].text if at and not lines[at].follows_blank else ""
        return before, lines[at + 1].text if at + 1 < len(lines) and not lines[at + 1].follows_blank else ""

    def _read_fences(self) -> Iterator[tuple[int, Line]]:
        """Mark fences, what they hold and marks of quotation. Give the other lines by index, without those marks."""
        fence, is_parted = "", False
        indents: list[int] = []
        for at, line in enumerate(self.lines):
            opening = _FENCE.fullmatch(line.text)
            before, after = self._neighbours(at)
            is_underline = len(before) == len(line.text) > 3 and "~" in line.text
            if opening and (opening[1].startswith(fence) if fence else not is_underline):
                self._atom(line.start, line.end, "code mark")
                self._standings[line.start] = Standing("prose")
                fence, indents, is_parted = "" if fence else opening[1], [], True
            elif fence:
                self._within(line.start, line.end, "code")
                self.fenced[line.start : line.end] = b"\1" * len(line.text)
                self._standings[line.start] = Standing("code")
                self._nest(line, indents)
                self.breaks.add(self.text.find("\n", line.end))
            else:
                quote = _QUOTE.match(line.text)
                # A lone short line may as well say "greater than".
                is_quoted = quote and (">" in (before[:1], after[:1]) or (not before and len(line.text.split()) > 3))
                mark = quote[0] if quote and is_quoted else ""
                self._standings[line.start] = Standing("prose", mark.count(">"))
                if mark:
                    self._mark(line.start, line.start + len(mark), "quote mark")
                if rest := line.text[len(mark) :].lstrip():
                    yield at, Line(line.end - len(rest), rest, line.indent, line.follows_blank or is_parted, line.page)
                is_parted = not rest

    def _nest(self, line: Line, indents: list[int]) -> None:
        while indents and indents[-1] >= line.indent:
            indents.pop()
        # In a Makefile, a tab is not the same as spaces.
        is_tabbed = self._standings[line.start].kind != "prose" and self.text[line.start - 1] == "\t"
        self.depths[line.start] = -len(indents) if is_tabbed else len(indents)
        indents.append(line.indent)

    def _read_lines(self, furniture: set[int]) -> None:
        unfenced = {at: line for at, line in self._read_fences() if line.start not in furniture}
        items = lists.items(self.lines)
        indents: list[int] = []
        is_item = False
        for (at, bare), reading in zip(unfenced.items(), prose.read(list(unfenced.values())), strict=True):
            line = self.lines[at]
            is_item = at in items or (is_item and reading.continues)
            is_block = self._read_line(bare, *self._neighbours(at), items.get(at))
            kind = "prose" if is_block and reading.kind == "unknown" else reading.kind
            quotes = self._standings[line.start].quotes
            self._standings[line.start] = Standing(kind, quotes, is_item)
            after = self.lines[at + 1].text if at + 1 < len(self.lines) else ""
            ends_quotation = _quote_depth(after) < _quote_depth(line.text)
            if reading.is_broken or ends_quotation:
                self.breaks.add(self.text.find("\n", line.end))
            if at in items or kind == "code" or not (is_block or reading.continues):
                self._nest(line, indents)

    def _read_line(self, line: Line, before: str, after: str, item: lists.Item | None) -> bool:
        """Mark a line, given the lines that touch it. Say whether it is a heading, a ruler or a row of a table."""
        start, text = line.start, line.text
        # A table has one row of dashes under its header. Any later one has dashes for its values.
        is_body_row = self._is_ruled and bool(before) and "|" in text and "+" not in text
        is_ruler = bool(_RULER.fullmatch(text)) and not is_body_row
        self._is_ruled = is_body_row or (is_ruler and "|" in text)
        if is_ruler or text == FOOTER_MARK:
            is_underline = before and self.outline and self.outline[-1][1] == before and _UNDERLINE.fullmatch(text)
            self._atom(start, line.end, "heading mark" if is_underline else "table edge" if "|" in text else "ruler")
            return True
        if item:
            self._mark(item.start, item.end, "bullet")
            if item.number is not None:
                self._atom(item.start, item.end - 1, "list number", str(item.number))
            return False
        heading = _HEADING.fullmatch(text)
        # Past the first line, a single # may as well switch a setting off.
        if heading and (
            len(heading[1]) > 1 or start == self._opening or not (before or after or _SETTING.search(text[2:]))
        ):
            self._heading(start, line.end, heading[1])
            self._atom(start, start + heading.end(1), "heading mark")
            if heading[2]:
                self._atom(line.end - len(heading[2].lstrip()), line.end, "heading mark")
            return True
        if self._read_cells(line, before, after):
            return True
        if _UNDERLINE.fullmatch(after) and (not before or _UNDERLINE.fullmatch(before)) and len(text) < 80:
            self._heading(start, line.end, after)
            return True
        stands_alone = before[-1:] in ".!?" and (not after or after[0].isupper() or _RULER.fullmatch(after))
        if len(text) < 80 and stands_alone and text[0].isupper() and text[-1] not in ".,;!" and not _VALUE.search(text):
            self._heading(start, line.end)
        return False

    def _read_cells(self, line: Line, before: str, after: str) -> bool:
        text, start, end = self.text, line.start, line.end
        is_ruled = "|" in line.text and any("|" in each and _RULER.fullmatch(each) for each in (before, after))
        continues = "|" in line.text and self.contexts[start - 1 - line.indent - 1] == CONTEXTS.index("cell")
        if _ROW.fullmatch(line.text) or is_ruled or (before and continues):
            borders = [found.start() for found in _PIPE.finditer(text, start, end)]
            edges = {start, end - 1}
        elif "\t" in line.text or "\t" in before + after:
            while text[start - 1 : start] == "\t":
                start -= 1
            while text[end : end + 1] == "\t":
                end += 1
            borders, edges = [at for at in range(start, end) if text[at] == "\t"], set()
        else:
            return False
        role = "empty cell" if _BLANK_CELL.search(text[start:end]) else "cell"
        for at in borders:
            self._atom(at, at + 1, *(("table edge", "") if at in edges else (role, "|")))
        if borders:
            self._within(start, end, "cell")
        return bool(borders)

    def _free(self, pattern: re.Pattern[str], hint: str) -> Iterator[re.Match[str]]:
        """The matches that start in plain content. Without the hint there can be none."""
        if hint in self.text:
            for found in pattern.finditer(self.text):
                if not self.roles[found.start()] and self.contexts[found.start()] != CODE:
                    yield found

    def _read_inline(self) -> None:
        for found in self._free(_RUN_IN_HEADING, ":"):
            if not self.contexts[found.start()]:
                self._heading(*found.span())
        for found in self._free(_CODE_SPAN, "`"):
            self._within(*found.span(3), "code")
            self._atom(*found.span(1), "code mark")
            self._atom(*found.span(4), "code mark")
        for found in self._free(_COMMENT, "<!--"):
            self._atom(*found.span(), "comment")
        for found in self._free(_PICTURE, "!["):
            self._atom(*found.span(), "picture")
        self._read_links()
        for found in self._free(_TAGGED_PHRASE, "</"):
            self.phrases[found.start()] = self.phrases[found.start(2)] = found.span()
        for found in self._free(_TAG, "<"):
            if not found[1] or f"</{found[1]}>" in self.text:
                self._atom(*found.span(), "emphasis" if found[1] in ("b", "i", "em", "strong") else "tag")
        for found in self._free(_ESCAPE, "\\"):
            self._atom(*found.span(), "escape")
        if "*" in self.text or "_" in self.text:
            self._read_emphasis()

    def _read_emphasis(self) -> None:
        start = 0
        while found := _EMPHASIS.search(self.text, start):
            start = found.end(1)
            if not any(self.roles[at] or self.contexts[at] == CODE for at in (found.start(1), found.start(2))):
                self._atom(*found.span(1), "emphasis")
                self._atom(*found.span(2), "emphasis")
                self.phrases[found.start(1)] = self.phrases[found.start(2)] = found.span()

    def _read_links(self) -> None:
        for found in self._free(_LINK, "]("):
            self._link(found.start(), found.end(1), found.end())
            if found[3]:
                self.roles[slice(*found.span(3))] = bytes(len(found[3]))
            if found[3] or found[2].removeprefix("mailto:") != found[1]:
                self._atom(*found.span(2), "link target", spelling.address(found[2]))
            else:
                self._atom(found.end(1), found.end(), "link mark")
        for found in self._free(_AUTOLINK, "<http"):
            self._link(found.start(), found.end(1), found.end())
        for found in self._free(_ANCHOR, "href="):
            self._atom(*found.span(1), "link target", spelling.address(found[2]))
            self._atom(*found.span(3), "link mark")
        definitions = {" ".join(found[2].lower().split()): found for found in self._free(_DEFINITION, "]:")}
        for found in self._free(_REFERENCE, "]:") if definitions else ():
            if definition := definitions.get(" ".join((found[3] or found[1]).lower().split())):
                self._link(found.start(), found.end(1), found.end())
                self._atom(*found.span(2), "link target", spelling.address(definition[3]))
                self._atom(*definition.span(1), "link definition")

    def _link(self, start: int, text_end: int, end: int) -> None:
        self._mark(start, start + 1, "link mark")
        self._mark(text_end, end, "link mark")
        self.contexts[start:end] = self.contexts[start:end].replace(b"\0", bytes([CONTEXTS.index("link")]))
