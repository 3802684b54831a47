"""Writes an HTML tree as text with light structure. Every format but PDF and plain text ends here."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from neardup_udfs.inputs import limits
from neardup_udfs.inputs.documents.looks import PLAIN, Marks, between, with_marks
from neardup_udfs.inputs.documents.numerals import numeral
from neardup_udfs.inputs.documents.original import Element
from neardup_udfs.inputs.documents.tree import whole_number
from neardup_udfs.inputs.documents.tree_looks import singled_out

SPANNED = "〃"
"""Stands in the cells that a merged cell covers, which are not empty."""

_BLOCKS = re.compile(
    "address|article|aside|body|caption|center|details|dialog|d[dlt]|div|fieldset|figcaption|figure|footer"
    "|form|header|hgroup|hr|legend|main|menu|nav|[ou]l|p|section|summary"
)
_HEADINGS = {f"h{level}": "#" * level for level in range(1, 7)}
_CODE = {"code", "kbd", "samp", "tt"}
_MARKS = {"sup": ("^{", "}"), "sub": ("_{", "}"), "q": ("“", "”")}
_MARKS |= dict.fromkeys(("s", "del", "strike"), ("~~", "~~"))
_SPACE = re.compile(r"[ \t\r\n\f]+")
# No tree holds control characters, so these can stand for white space that must not be collapsed.
_TO_KEPT, _FROM_KEPT = str.maketrans(" \t", "\1\2"), str.maketrans("\1\2", " \t")
_LINE = re.compile(r"^(\s*(?:> )*(?:#+ |- |\d+\. )?)(?!```)(\S.*)$", re.MULTILINE)


class _Run(NamedTuple):
    """Inline text. Neighbours with the same marks are joined, since editors cut runs anywhere."""

    text: str
    opening: str = ""
    closing: str = ""
    looks: Marks = PLAIN


class _Block(NamedTuple):
    text: str
    is_item: bool = False
    is_quote: bool = False


class _Cell(NamedTuple):
    blocks: list[_Block]
    columns: int
    rows: int


class _Row(NamedTuple):
    cells: list[_Cell]


_Piece = _Run | _Block | _Cell | _Row


@dataclass
class _Open:
    """An element whose end has not been reached."""

    is_verbatim: bool = False
    is_code: bool = False
    next_number: int = 1
    looks: Marks = PLAIN
    pieces: list[_Piece] = field(default_factory=list)

    def add(self, text: str | None) -> None:
        if text:
            self.pieces.append(_Run(text if self.is_verbatim else _SPACE.sub(" ", text), looks=self.looks))


def write(root: Element) -> str:
    # A stack and no recursion, since pages nest deeper than Python's calls may.
    stack, looks = [_Open()], singled_out(root)
    for event, element in etree.iterwalk(root, ("start", "end")):
        tag, parent = element.tag, stack[-1]
        if event == "start":
            first = whole_number(element.get("start"), len(element) if "reversed" in element.attrib else 1)
            is_verbatim = parent.is_verbatim or tag in ("pre", "written-text")
            stack.append(_Open(is_verbatim, parent.is_code or tag in _CODE, first, looks.get(element, PLAIN)))
            stack[-1].add(element.text)
        else:
            pieces = stack.pop().pieces
            stack[-1].pieces += _close(element, pieces, stack[-1])
            stack[-1].add(element.tail)
    return _joined(_blocks(stack[0].pieces)).translate(_FROM_KEPT)


def fenced(code: str) -> str:
    fence = "`" * max(3, _longest_backticks(code) + 1)
    return f"{fence}\n{code}\n{fence}"


def table_row(cells: Iterable[str]) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)


def _close(element: Element, pieces: list[_Piece], parent: _Open) -> list[_Piece]:
    tag = element.tag
    if tag == "br":
        return [_Run("\n")]
    if tag == "kept-space":
        return [_Run(element.get("text", "").translate(_TO_KEPT))]
    if tag in _MARKS:
        return _marked(pieces, *_MARKS[tag])
    if tag == "a":
        return _link(pieces, "".join(element.get("href", "").strip().splitlines()).replace(" ", "%20"))
    if tag == "aside-text":
        return _aside(pieces, element.get("kind", ""))
    if parent.is_verbatim:
        ends_line = tag in ("div", "p", "li", "tr", "pre") and not _inline(pieces).endswith("\n")
        return [*pieces, _Run("\n")] if ends_line else pieces
    if tag in _CODE:
        return pieces if parent.is_code else _code(pieces)
    return _close_block(element, pieces, parent)


def _close_block(element: Element, pieces: list[_Piece], parent: _Open) -> list[_Piece]:
    tag = element.tag
    if tag == "written-text":
        return [_Block(_inline(pieces).strip("\n"))]
    if tag == "pre":
        code = "\n".join(line.rstrip() for line in _inline(pieces).split("\n")).strip("\n")
        return [_Block(fenced(code) if code else "")]
    if tag in _HEADINGS:
        text = _one_line(_blocks(pieces))
        return [_Block(f"{_HEADINGS[tag]} {text}" if text else "")]
    if tag == "blockquote":
        quoted = re.sub("(?m)^(?=.)", "> ", _joined(_blocks(pieces)))
        return [_Block(re.sub("\n(?=\n)", "\n>", quoted), is_quote=True)]
    if tag == "li":
        return [_item(element, _blocks(pieces), parent)]
    if tag in ("td", "th"):
        spans = (min(max(whole_number(element.get(name), 1), 1), limits.COLUMNS) for name in ("colspan", "rowspan"))
        return [_Cell(_blocks(pieces), *spans)]
    if tag == "tr":
        strays = _blocks(piece for piece in pieces if not isinstance(piece, _Cell))
        return [*strays, _Row([piece for piece in pieces if isinstance(piece, _Cell)])]
    if tag == "table":
        strays = _blocks(piece for piece in pieces if not isinstance(piece, _Row))
        return [*strays, *_table([piece for piece in pieces if isinstance(piece, _Row)], element.get("role"))]
    if _BLOCKS.fullmatch(tag):
        blocks = _blocks(pieces)
        is_outer_list = tag in ("ol", "ul") and next(element.iterancestors("li"), None) is None
        return [_Block(_joined(blocks))] if is_outer_list or not blocks else [*blocks]
    return pieces


def _inline(pieces: Iterable[_Piece]) -> str:
    runs = (piece for piece in pieces if isinstance(piece, _Run))
    parts: list[tuple[str, Marks]] = []
    for (opening, closing), same in groupby(runs, lambda run: run[1:3]):
        if opening:
            whole = _as_one(_Run(run.text, looks=run.looks) for run in same)
            parts.append((between(whole.text, opening, closing), whole.looks))
        else:
            parts += [(run.text, run.looks) for run in same]
    return with_marks(parts)


def _as_one(pieces: Iterable[_Piece]) -> _Run:
    """The looks that all of them share stay unwritten, so that they can go on around a link or code."""
    runs = [piece for piece in pieces if isinstance(piece, _Run)]
    shared = frozenset.intersection(*[run.looks for run in runs if run.text.strip()] or [PLAIN])
    return _Run(_inline(run._replace(looks=run.looks - shared) for run in runs), looks=shared)


def _blocks(pieces: Iterable[_Piece]) -> list[_Block]:
    blocks: list[_Block] = []
    for is_inline, group in groupby(pieces, lambda piece: isinstance(piece, _Run)):
        if is_inline:
            text = re.sub(" ?\n ?", "\n", re.sub("  +", " ", _inline(group)))
            blocks.append(
                _Block(re.sub("\n\n\n+", "\n\n", text).strip(" \n") if text.translate(_FROM_KEPT).strip() else "")
            )
            continue
        for piece in group:
            if isinstance(piece, _Row):
                blocks += _table([piece], None)
            elif isinstance(piece, _Cell):
                blocks += piece.blocks
            elif isinstance(piece, _Block):
                blocks.append(piece)
    return [block for block in blocks if block.text]


def _joined(blocks: list[_Block]) -> str:
    gaps = (
        "\n" if before.is_item and block.is_item else "\n>\n" if before.is_quote and block.is_quote else "\n\n"
        for before, block in pairwise(blocks)
    )
    return "".join(gap + block.text for gap, block in zip(("", *gaps), blocks, strict=False))


def _one_line(blocks: list[_Block]) -> str:
    return " ".join(
        re.sub(r"\s*```+\n(.*?)\n *```+", r" `\1`", block.text, flags=re.S).strip() for block in blocks
    ).replace("\n", " ")


def _marked(pieces: list[_Piece], opening: str, closing: str) -> list[_Piece]:
    def mark(block: _Block) -> _Block:
        return block._replace(text=_LINE.sub(lambda line: f"{line[1]}{opening}{line[2]}{closing}", block.text))

    def mark_cell(cell: _Cell) -> _Cell:
        return cell._replace(blocks=list(map(mark, cell.blocks)))

    marked: list[_Piece] = []
    for is_inline, group in groupby(pieces, lambda piece: isinstance(piece, _Run)):
        if is_inline:
            runs = [run for run in group if isinstance(run, _Run)]
            is_marked = opening == "~~" and all(run.opening == opening for run in runs)
            marked += runs if is_marked else [_as_one(runs)._replace(opening=opening, closing=closing)]
            continue
        for piece in group:
            if isinstance(piece, _Row):
                marked.append(_Row(list(map(mark_cell, piece.cells))))
            elif isinstance(piece, _Cell):
                marked.append(mark_cell(piece))
            elif isinstance(piece, _Block):
                marked.append(mark(piece))
    return marked


def _link(pieces: list[_Piece], target: str) -> list[_Piece]:
    if not target or target == "#":
        return pieces
    if all(isinstance(piece, _Run) for piece in pieces):
        text = _as_one(pieces).text.strip()
        if text in (target, unquote(target).removeprefix("mailto:")):
            return pieces
        if not text and not target.startswith("#"):
            return [_Run(f"[]({target})")]
    return _marked(pieces, "[", f"]({target})")


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _code(pieces: list[_Piece]) -> list[_Piece]:
    """Backticks go inside the other marks, which would mean nothing within them."""
    quoted: list[_Piece] = []
    for marks, group in groupby(pieces, lambda piece: piece[1:3] if isinstance(piece, _Run) else None):
        if marks is None:
            quoted += group
            continue
        text, _, _, looks = _as_one(_Run(run.text, looks=run.looks) for run in group if isinstance(run, _Run))
        ticks = "`" * (_longest_backticks(text) + 1)
        around = ("`", "`") if ticks == "`" else (f"{ticks} ", f" {ticks}")
        quoted.append(_Run(between(text, *around), *marks, looks) if any(marks) else _Run(text, *around, looks))
    return quoted


def _aside(pieces: list[_Piece], kind: str) -> list[_Piece]:
    if any(isinstance(piece, _Cell | _Row) for piece in pieces):
        return _marked(pieces, f"[{kind}: ", "]")
    blocks = _blocks(pieces)
    if len(blocks) > 1 or any("\n" in block.text for block in blocks):
        is_inline = all(isinstance(piece, _Run) for piece in pieces)
        return _marked(pieces, f"[{kind}: ", "]") if is_inline else [_Block(f"[{kind}:"), *blocks, _Block("]")]
    return [_Run(f" [{kind}: {blocks[0].text}] ")] if blocks else pieces


def _item(element: Element, blocks: list[_Block], parent: _Open) -> _Block:
    marker, owner = element.get("marker", "-"), element.getparent()
    if owner is not None and owner.tag == "ol" and "marker" not in element.attrib:
        number = whole_number(element.get("value"), parent.next_number)
        parent.next_number = number + (-1 if "reversed" in owner.attrib else 1)
        marker = numeral(number, element.get("type") or owner.get("type", "1")) + "."
    if not blocks:
        return _Block("" if marker == "-" else marker, is_item=True)
    indent = "  " * min(whole_number(element.get("level"), 0), 12)
    text = _joined([blocks[0]._replace(is_item=True), *blocks[1:]])
    # A fence must start its line.
    text = f"{marker}\n{text}" if text.startswith("```") else f"{marker} {text}"
    return _Block(indent + re.sub("\n(?=.)", f"\n{indent}  ", text), is_item=True)


def _table(rows: list[_Row], role: str | None) -> list[_Block]:
    rows = [row for row in rows if row.cells]
    blocks = [block for row in rows for cell in row.cells for block in cell.blocks]
    is_one_row_of_sections = len(rows) == 1 and any(re.search(r"\n|^#+ ", block.text) for block in blocks)
    if role == "presentation" or is_one_row_of_sections or all(len(row.cells) == 1 for row in rows) or not blocks:
        return blocks or [_Block("")]
    return [_Block("\n".join(map(table_row, _grid(rows))))]


def _grid(rows: list[_Row]) -> Iterator[list[str]]:
    covered_until: dict[int, int] = {}
    for number, row in enumerate(rows):
        line: list[str] = []
        for cell in [*row.cells, None]:
            while covered_until.get(len(line), 0) > number:
                line.append(SPANNED)
            if cell is not None:
                text = _one_line(cell.blocks)
                columns = max(1, min(cell.columns, limits.COLUMNS - len(line)))
                covered_until |= dict.fromkeys(range(len(line), len(line) + columns), number + cell.rows)
                line += [text, *[SPANNED if text else ""] * (columns - 1)]
        yield line
