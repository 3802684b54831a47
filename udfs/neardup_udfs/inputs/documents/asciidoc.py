"""Reads the blocks of AsciiDoc. Nothing is run or included, and a line that is not understood stays as written."""

import re
import textwrap
from collections import deque
from collections.abc import Iterator

from neardup_udfs.inputs import limits
from neardup_udfs.inputs.documents import fingerprints
from neardup_udfs.inputs.documents.asciidoc_inline import Inline
from neardup_udfs.inputs.documents.numerals import numeral, style_named
from neardup_udfs.inputs.documents.original import Document, Element, Original
from neardup_udfs.inputs.documents.titles import first_heading
from neardup_udfs.inputs.documents.tree import comment, item, node, tick, whole_number, written
from neardup_udfs.inputs.documents.web_page import read_page
from neardup_udfs.inputs.documents.writing import write

_DELIMITER = re.compile(r"([-.+/=*_])\1{3,}|--|\|={3,}|```\w*")
_HEADING = re.compile(r"(={1,6}) +(\S.*?)(?: +\1)?")
# AsciiDoc's processors add two words to the title of a manual page.
_MANUAL_PAGE = re.compile(r"\A# \S+\(\d\w*\)(?=\n\n## (?:NAME|Name)\n)")
_UNDERLINES = "=-~^+"
_ATTRIBUTE = re.compile(r":(!?\w[\w-]*!?):(?: +(.*))?")
_STYLE = re.compile(r"\[(?:\[[^\]]*\]|[^\[\]]*)\]")
_BLOCK_MACRO = re.compile(r"(include|image|video|audio|ifn?def|ifeval|endif|toc)::(\S*)\[(.*)\]")
_ITEM = re.compile(r"\s*(-|\*{1,5}|\.{1,5}|\d+\.|[a-z]\.|<\d+>) +(\S.*)")
_TERM = re.compile(r"\s*(\S.*?)(?<!:)(?::{2,4}|;;)(?:\s+(.*))?")
_TICK = re.compile(r"\[([ x*])\] ")
_ADMONITION = re.compile(r"(NOTE|TIP|IMPORTANT|WARNING|CAUTION)(?::\s+|$)")
_CELL = re.compile(r"(?:(?<!\S)(\d+)?(?:\.(\d+))?\+)?(?:(?<![^\s+])[<^>.adehlms]{1,4}(?=\|))?(?<!\\)\|")


def read(original: Original) -> Document:
    lines = [line.rstrip() for line in original.text().split("\n")]
    text = write(node("body", *_Blocks(lines, Inline(original.fetch), original, 0).read()))
    return Document(first_heading(text), _MANUAL_PAGE.sub(r"\g<0> Manual Page", text))


class _Blocks:
    def __init__(self, lines: list[str], inline: Inline, original: Original, depth: int) -> None:
        if depth > limits.NESTING:
            raise limits.too_deep(original.label)
        self.lines, self.inline, self.original, self.depth = deque(lines), inline, original, depth
        self.style = ""
        """What the brackets above the next block say."""
        self.lists: dict[str, int] = {}
        """The marker of each open list, the outermost first, with its last number."""

    def read(self) -> Iterator[Element]:
        is_attached = False
        while self.lines:
            line = self.lines.popleft()
            if line in ("", "<<<", "'''"):
                continue
            if line.startswith("//") and not _DELIMITER.fullmatch(line):
                yield comment(line.lstrip("/"))
            elif line == "+":
                is_attached = True
            elif _STYLE.fullmatch(line) and self.lines and (self.lines[0] or line.startswith("[[")):
                self.style += "" if line.startswith("[[") else line[1:-1]
            elif attribute := _ATTRIBUTE.fullmatch(line):
                self.inline.attributes[attribute[1]] = self.inline.expanded(attribute[2] or "")[:10_000]
            elif re.match(r"\.[^\s.]", line):
                yield node("p", *self.inline.read(line[1:]))
            else:
                if not is_attached and not _ITEM.fullmatch(line):
                    self.lists.clear()
                style, self.style, is_attached = self.style, "", False
                yield from self._block(line, style)

    def _block(self, line: str, style: str) -> Iterator[Element]:
        kind = style.partition(",")[0].strip()
        if _ADMONITION.fullmatch(kind):
            yield node("p", kind.capitalize())
        if _DELIMITER.fullmatch(line):
            yield self._delimited(line, style)
        elif heading := self._heading(line):
            yield node(f"h{heading[0]}", *self.inline.read(heading[1]))
        elif macro := _BLOCK_MACRO.fullmatch(line):
            yield self._macro(*macro.groups())
        elif kind in ("verse", "source", "literal", "listing"):
            yield self._verbatim(self._paragraph(line, is_verbatim=True), kind)
        elif entry := _ITEM.fullmatch(line):
            yield self._item(entry[1], "\n".join(self._paragraph(entry[2], is_listed=True)), style)
        elif term := _TERM.fullmatch(line):
            yield from self._term(term[1], term[2])
        elif line[0].isspace():
            yield self._verbatim(self._paragraph(line, is_verbatim=True), kind)
        else:
            yield node("blockquote" if kind == "quote" else "div", *self._prose("\n".join(self._paragraph(line))))
        if kind in ("quote", "verse") and (credit := style.partition(",")[2].strip()):
            yield node("p", f"— {credit}")

    def _heading(self, line: str) -> tuple[int, str] | None:
        if found := _HEADING.fullmatch(line):
            return len(found[1]), found[2]
        below = self.lines[0] if self.lines else ""
        is_underline = len(set(below)) == 1 and below[0] in _UNDERLINES and len(below) > 1
        if is_underline and abs(len(below) - len(line)) <= 2 and not line[0].isspace():
            return _UNDERLINES.index(self.lines.popleft()[0]) + 1, line
        return None

    def _paragraph(self, first: str, *, is_listed: bool = False, is_verbatim: bool = False) -> list[str]:
        lines = [first]
        while self.lines and (line := self.lines[0]) not in ("", "+") and not _DELIMITER.fullmatch(line):
            begins_entry = is_listed and (_ITEM.fullmatch(line) or _TERM.fullmatch(line))
            if begins_entry or _BLOCK_MACRO.fullmatch(line) or (not is_verbatim and _STYLE.fullmatch(line)):
                break
            lines.append(self.lines.popleft())
        return lines

    def _prose(self, text: str) -> Iterator[Element]:
        if label := _ADMONITION.match(text):
            yield node("p", label[1].capitalize())
        yield node("p", *self.inline.read(text[label.end() if label else 0 :]))

    def _verbatim(self, lines: list[str], kind: str) -> Element:
        text = textwrap.dedent("\n".join(lines).expandtabs())
        return node("pre", *self.inline.read(text)) if kind == "verse" else node("pre", text)

    def _term(self, term: str, meaning: str | None) -> Iterator[Element]:
        yield node("p", *self.inline.read(term))
        while not meaning and self.lines and not self.lines[0]:
            self.lines.popleft()
        if not meaning and self.lines and not self.lines[0][0].isspace():
            return
        yield from self._prose("\n".join(self._paragraph(meaning or "", is_listed=True)).strip())

    def _item(self, sign: str, text: str, style: str) -> Element:
        key = re.sub(r"\d+", "1", re.sub(r"^[a-z]", "a", sign))
        start = re.search(r"start=\"?(\d+)", style)
        self.lists[key] = self.lists[key] + 1 if key in self.lists else whole_number(start[1] if start else "", 1)
        level = list(self.lists).index(key)
        self.lists = dict(list(self.lists.items())[: level + 1])
        marker = "-" if sign[0] in "-*" else re.sub(r"<(\d+)>", r"\1.", sign)
        if sign[0] == ".":
            marker = numeral(self.lists[key], style_named(style) if style else "1aiAI"[len(sign) - 1]) + "."
        if box := _TICK.match(text):
            text = f"{tick(box[1] != ' ')} {text[box.end() :]}"
        return item(marker, level, *self.inline.read(text))

    def _macro(self, name: str, target: str, text: str) -> Element:
        if name == "image":
            return node("p", self.inline.picture(target, text))
        if name in ("include", "video", "audio"):
            digest = fingerprints.of_reference(self.inline.expanded(target), self.original.fetch)
            return node("p", fingerprints.unread(digest, f"{name} {text}"))
        # Which branch of a condition holds depends on the build, so the conditions stay.
        return node("p", "" if name == "toc" else f"{name}::{target}[{text}]")

    def _delimited(self, opening: str, style: str) -> Element:
        lines = []
        closing = "```" if opening.startswith("```") else opening
        while self.lines and not _closes(line := self.lines.popleft(), closing):
            lines.append(line)
        kind = style.partition(",")[0].strip()
        if opening[0] == "/":
            return comment(" ".join(lines))
        if opening[0] == "|":
            return self._table(lines, style)
        if opening[0] == "+":
            return written(read_page("\n".join(lines), self.original.label, self.original.fetch).text)
        if kind in ("verse", "source") or (opening[0] in "-.`" and opening != "--"):
            return self._verbatim(lines, kind) if kind == "verse" else node("pre", "\n".join(lines).expandtabs())
        tag = "blockquote" if opening[0] == "_" or kind == "quote" else "div"
        return node(tag, *_Blocks(lines, self.inline, self.original, self.depth + 1).read())

    def _table(self, lines: list[str], style: str) -> Element:
        before, *parts = _CELL.split("\n".join(lines))
        declared = re.search(r"cols=(?:\"([^\"]*)\"|(\S+))", style)
        specs = "".join(declared.groups("")).split(",") if declared else []
        width = sum(whole_number(spec.partition("*")[0] if "*" in spec else "", 1) for spec in specs)
        if len(specs) == 1 and specs[0].isdigit():
            width = whole_number(specs[0], 1)
        first = _CELL.findall(next(filter(None, lines), ""))
        width = width or sum(whole_number(columns, 1) for columns, _ in first) or 1
        rows: list[Element] = []
        taken: dict[int, int] = {}
        for columns, down, text in zip(parts[0::3], parts[1::3], parts[2::3], strict=True):
            if not rows or taken[len(rows) - 1] >= width:
                rows.append(node("tr"))
            rows[-1].append(
                node("td", *self.inline.read(text.replace("\\|", "|")), colspan=columns or "", rowspan=down or "")
            )
            for row in range(len(rows) - 1, len(rows) - 1 + min(max(whole_number(down, 1), 1), len(lines))):
                taken[row] = taken.get(row, 0) + whole_number(columns, 1)
        return node("table", node("pre", before), *rows)


def _closes(line: str, opening: str) -> bool:
    """Older manuals close a listing with a line of any length."""
    return line == opening or (opening.startswith("----") and len(line) >= 4 and set(line) == {"-"})
