"""Reads a text's light structure: which characters are marks or furniture, and which lie in a heading, code or a cell.

Every character keeps its place. A role or a context only describes it, and SQL decides what a difference there means.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from neardup_udfs.text import lists, pages, spelling
from neardup_udfs.text.pages import Line

# fmt: off
ROLES = [
    "content", "emphasis", "heading mark", "code mark", "quote mark", "ruler", "tag", "escape", "bullet", "list number",
    "link mark", "link target", "link definition", "cell", "empty cell", "table edge", "picture", "page number",
    "running line", "menu", "front matter", "comment",
]
# fmt: on
# Where two texts give one difference two contexts, the later one here counts.
CONTEXTS = ["prose", "link", "cell", "heading", "code"]
CODE = CONTEXTS.index("code")
# The reader of web pages puts this line above the footer that ends a page.
FOOTER_MARK = "<footer>"

_LINE = re.compile(r"(\s*)(\S(?:[^\n\f]*\S)?)")
_FRONT_MATTER = re.compile(r"\A\ufeff?(---|\+\+\+)[ \t\r]*\n[\w-]+ ?[:=].{0,5000}?\n\1(?=[ \t\r]*(?:\n|\Z))", re.S)
_FENCE = re.compile(r"(?:> ?)*(`{3,}|~{3,})(?: ?[\w+#.-]*| ?\{[^{}]*\})")
_RULER = re.compile(r"([=\-~^*#_])(?: ?\1){2,}|[|+]?(?: *:?[-=]{2,}:? *[|+])+(?: *:?[-=]{2,}:?)?|\|(?: *:?-:? *\|)+")
_QUOTE = re.compile(r"(?:>(?![=>]|\s?[-.\d$€£¥])(?: |$))+")
_HEADING = re.compile(r"(#{1,6})[ \t]+[^=]+?(\s+#+|\s*\{#[\w-]+\})?")
_VALUE = re.compile(r"=|: ")
_SETTING = re.compile(r"[;/*_]|^(?:[A-Z]{2,}|[A-Z][a-z]+[A-Z]\w*) [a-z\d]|^[^A-Z\d]")
_CODE_LINE = re.compile(r"=|\w\(.*\)$|[;{}]$")
_COLUMN_GAP = re.compile(r"\S {3,}\S")
_RUN_IN_HEADING = re.compile(
    r"(?:^|(?<=[.):] ))(?:[A-Z]{3,}(?:[ /&,-]+[A-Z]+){0,6}|[A-Z][a-z]{2,}(?:[ /&,]+[A-Za-z]+){0,4}) ?:",
    re.M,
)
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
_EMPHASIS = re.compile(
    r"(?<![*/.\\])(?<![A-Za-z\d_])(\*{2,3}(?=[^\s*/,.)])|(?<!\w)(?:\*|_(?!_)|__(?!\w+__))(?=[^\W_]|[`\"“'‘\[(*_]))"
    rf"(?:{_SAME_PARAGRAPH}{{1,400}}?)(?<![\s(/\\])(\1)(?![A-Za-z\d*])"
)
_ESCAPE = re.compile(r"\\(?=[*_\[\]#<>|`])")
_SENTENCE_END = re.compile(r"[.!?]\s+|[。！？]\s*|\n\s*\n\s*")
_PROSE_WORDS = 8
_THIRD_OF_A_LINE = 30


class Atom(NamedTuple):
    """A stretch that is compared as one token, and the value by which it lines up."""

    end: int
    key: str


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
        # The characters of headings that are all in capitals.
        self.capitals = bytearray(len(text))
        if front_matter := _FRONT_MATTER.match(text):
            self._atom(*front_matter.span(), "front matter")
        lines = list(self._lines(front_matter.end() if front_matter else 0))
        self._opening = lines[0].start if lines else 0
        self._read_lines(lines)
        self._read_inline()
        for start, end, role in pages.furniture(lines):
            self._mark(start, end, role)

    def has(self, *roles: str) -> bool:
        """Whether any character has one of the roles."""
        return any(ROLES.index(role) in self.roles for role in roles)

    def has_columns(self, start: int = 0, end: int | None = None) -> bool:
        """Whether runs of spaces set anything out in columns."""
        return bool(_COLUMN_GAP.search(self.text, start, len(self.text) if end is None else end))

    def is_in_capitals(self, at: int) -> bool:
        """Where a heading, or a line's length of other text, has no small letter, a capital says nothing of a word."""
        if CONTEXTS[self.contexts[at]] == "heading":
            return bool(self.capitals[at])
        around = self.text[max(0, at - _THIRD_OF_A_LINE) : at + 2 * _THIRD_OF_A_LINE]
        return len(around) >= _THIRD_OF_A_LINE and around.isupper()

    def sentence_starts(self) -> list[int]:
        """Where each sentence starts, and last where the text ends."""
        ends = (found.end() for found in _SENTENCE_END.finditer(self.text))
        return [0, *(end for end in ends if end < len(self.text) and not self.roles[end - 1]), len(self.text)]

    def _lines(self, start: int) -> Iterator[Line]:
        page = 1
        for found in _LINE.finditer(self.text, start, len(self.text.rstrip())):
            space = found[1]
            page += space.count("\f")
            indent = len(space.rpartition("\n")[2].rpartition("\f")[2].expandtabs(4))
            yield Line(found.start(2), found[2], indent, found.start() == start or space.count("\n") > 1, page)

    def _mark(self, start: int, end: int, role: str) -> None:
        self.roles[start:end] = bytes([ROLES.index(role)]) * (end - start)

    def _atom(self, start: int, end: int, role: str, key: str | None = None) -> None:
        if start < end:
            self._mark(start, end, role)
            self.atoms[start] = Atom(end, " ".join(self.text[start:end].split()) if key is None else key)

    def _within(self, start: int, end: int, context: str) -> None:
        self.contexts[start:end] = bytes([CONTEXTS.index(context)]) * (end - start)

    def _heading(self, start: int, end: int) -> None:
        self._within(start, end, "heading")
        if self.text[start:end].isupper():
            self.capitals[start:end] = b"\1" * (end - start)

    def _read_lines(self, lines: list[Line]) -> None:
        fence = ""
        indents: list[int] = []
        items = lists.items(lines)
        for at, line in enumerate(lines):
            opening = _FENCE.fullmatch(line.text)
            is_underline = at and not line.follows_blank and len(lines[at - 1].text) == len(line.text) > 3
            if opening and (opening[1].startswith(fence) if fence else not (is_underline and "~" in line.text)):
                self._atom(line.start, line.end, "code mark")
                fence, indents = "" if fence else opening[1], []
                continue
            while indents and indents[-1] >= line.indent:
                indents.pop()
            depth = len(indents)
            indents.append(line.indent)
            if fence:
                self._within(line.start, line.end, "code")
                self.fenced[line.start : line.end] = b"\1" * len(line.text)
                # In a Makefile, a tab is not the same as spaces.
                self.depths[line.start] = -depth if self.text[line.start - 1] == "\t" else depth
            else:
                before = lines[at - 1].text if at and not line.follows_blank else ""
                after = lines[at + 1].text if at + 1 < len(lines) and not lines[at + 1].follows_blank else ""
                if self._read_line(line, before, after, items.get(at)):
                    self.depths[line.start] = depth

    def _read_line(self, line: Line, before: str, after: str, item: lists.Item | None) -> bool:
        """Mark a line outside code, given the lines that touch it. Say whether its indentation is structure."""
        start, text = line.start, line.text
        if _RULER.fullmatch(text) or text == FOOTER_MARK:
            self._atom(start, line.end, "ruler")
            return False
        # A lone short line may as well say "greater than".
        quote = _QUOTE.match(text)
        if quote and (">" in (before[:1], after[:1]) or (not before and len(text.split()) > 3)):
            self._mark(start, start + quote.end(), "quote mark")
            start, text = start + quote.end(), text[quote.end() :]
        if item:
            self._mark(item.start, item.end, "bullet")
            if item.number is not None:
                self._atom(item.start, item.end - 1, "list number", str(item.number))
            return True
        heading = _HEADING.fullmatch(text)
        # Past the first line, a single # may as well switch a setting off.
        if heading and (
            len(heading[1]) > 1 or start == self._opening or not (before or after or _SETTING.search(text[2:]))
        ):
            self._heading(start, line.end)
            self._atom(start, start + heading.end(1), "heading mark")
            if heading[2]:
                self._atom(line.end - len(heading[2].lstrip()), line.end, "heading mark")
            return False
        if self._read_cells(line, before, after):
            return False
        is_short = len(text.split(None, _PROSE_WORDS)) < _PROSE_WORDS
        stands_alone = before[-1:] in ".!?" and (not after or after[0].isupper() or _RULER.fullmatch(after))
        if len(text) < 80 and stands_alone and text[0].isupper() and text[-1] not in ".,;!" and not _VALUE.search(text):
            self._heading(start, line.end)
            return False
        is_wrapped = len(before.split(None, _PROSE_WORDS)) >= _PROSE_WORDS and not before.endswith(":")
        return is_short and (not is_wrapped or bool(_CODE_LINE.search(text)))

    def _read_cells(self, line: Line, before: str, after: str) -> bool:
        text, start, end = self.text, line.start, line.end
        is_ruled = "|" in line.text and any("|" in each and _RULER.fullmatch(each) for each in (before, after))
        continues = "|" in line.text and self.contexts[start - 1 - line.indent - 1] == CONTEXTS.index("cell")
        if (line.text[0] == "|" and line.text.count("|") > 1) or is_ruled or (before and continues):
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

    def _read_links(self) -> None:
        for found in self._free(_LINK, "]("):
            self._link(found.start(), found.end(1), found.end())
            if found[3]:
                self._mark(*found.span(3), "content")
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
