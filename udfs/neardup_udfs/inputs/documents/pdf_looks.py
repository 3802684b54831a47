"""Finds how each character of a PDF looks, and what of that stands out.

The file says its font and colour. Only the drawn page says what is behind it, and whether it can be seen at all.
"""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import groupby
from operator import itemgetter
from statistics import median_high
from typing import Any

import pypdfium2
from PIL.Image import Image
from pypdfium2 import raw

from neardup_udfs.inputs.documents import colours, fingerprints
from neardup_udfs.inputs.documents.looks import LARGER, Look, Theme
from neardup_udfs.inputs.documents.pdf_page import Box, Glyph, Line, around

_BOLD = re.compile(r"bold|black|heavy|demi|-medi\b|-mediital|cmbx|sfbx", re.IGNORECASE)
_ITALIC = re.compile(r"ital|oblique|cmti|sfti|-(bold)?it$", re.IGNORECASE)
_MONOSPACED = re.compile(r"mono(?!type)|courier|consol|menlo|monaco|code|cmtt|sftt|nimbusmon", re.IGNORECASE)
_FIGURE = re.compile(r"[-+−(]?[$€£¥]?\d[\d., ]*[%)]?")
_FIXED_PITCH, _SLANTED, _FORCED_BOLD = 1, 1 << 6, 1 << 18
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_MOST_PIXELS_ACROSS = 1_200
_FLAT_SHARE = 0.2
_FAINT = 12
_MARGIN = 0.1
_HIGHLIGHTED = frozenset({"colour", "bold", "italic"})


def look_of(drawn: Any, layer: Any, index: int) -> Look:
    """Of a text object, given one of its characters in the text layer."""
    font, name = raw.FPDFTextObj_GetFont(drawn), ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(font, name, len(name))
    is_code, is_bold, is_italic = _face(name.value, max(raw.FPDFFont_GetFlags(font), 0))
    size, matrix, channels = ctypes.c_float(), raw.FS_MATRIX(), [ctypes.c_uint() for _ in "rgba"]
    raw.FPDFTextObj_GetFontSize(drawn, size)
    raw.FPDFText_GetMatrix(layer, index, matrix)
    mode = raw.FPDFTextObj_GetTextRenderMode(drawn)
    is_outlined = mode == raw.FPDF_TEXTRENDERMODE_STROKE
    is_known = (raw.FPDFPageObj_GetStrokeColor if is_outlined else raw.FPDFPageObj_GetFillColor)(drawn, *channels)
    across = math.hypot(matrix.a, matrix.b) or 1
    height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / across
    return Look(
        part="code" * is_code,
        # A font without a bold or an italic face is stroked or sheared instead.
        bold=is_bold or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
        italic=is_italic or abs(matrix.a * matrix.c + matrix.b * matrix.d) > 0.1 * across * height,
        colour=colours.from_channels(*(channel.value / 255 for channel in channels)) if is_known else "",
        size=round(abs(size.value) * height, 1),
        is_hidden=mode in _UNPAINTED,
    )


@lru_cache(maxsize=256)
def _face(name: bytes, flags: int) -> tuple[bool, ...]:
    """Whether a font is monospaced, bold and italic."""
    family = name.decode("latin-1").rpartition("+")[2]
    signs = ((_MONOSPACED, _FIXED_PITCH), (_BOLD, _FORCED_BOLD), (_ITALIC, _SLANTED))
    return tuple(bool(pattern.search(family) or flags & flag) for pattern, flag in signs)


def add_backgrounds(page: pypdfium2.PdfPage, lines: Sequence[Line], is_picture: bool) -> None:
    """Gives each word the colour behind it. One that leaves no trace on the page is hidden, whatever hides it."""
    glyphs = [glyph for line in lines for glyph in line.glyphs if glyph.look]
    if is_picture and all(glyph.look.is_hidden for glyph in glyphs if glyph.look):
        # The words that OCR found in a scan.
        for glyph in glyphs:
            glyph.look = None
    elif glyphs:
        bitmap = page.render(
            scale=min(1.5, _MOST_PIXELS_ACROSS / max(page.get_size())), may_draw_forms=False, rev_byteorder=True
        )
        picture, converter = bitmap.to_pil().convert("RGB"), bitmap.get_posconv(page)
        for word in (word for line in lines for word in _words(line)):
            box = around(*(glyph.box for glyph in word))
            corners = converter.to_bitmap(box.left, box.top), converter.to_bitmap(box.right, box.bottom)
            fill, is_blank = _behind(picture, corners, word[0].look.colour if word[0].look else "")
            fill = "a picture" if is_picture else fill
            if is_blank or fill != colours.WHITE:
                for glyph in word:
                    glyph.restyle(fill=fill, **({"is_hidden": True} if is_blank else {}))


def _words(line: Line) -> Iterator[list[Glyph]]:
    word: list[Glyph] = []
    for glyph in (glyph for glyph in line.glyphs if glyph.look and not glyph.look.role):
        if word and (glyph.follows_space or glyph.look != word[-1].look):
            yield word
            word = []
        word.append(glyph)
    if word:
        yield word


def _figures(line: Line) -> Iterator[list[Glyph]]:
    """The figures in code that have a look of their own or none, unlike those in a comment or a string."""
    for _, same in groupby(line.glyphs, lambda glyph: glyph.look):
        run = Line(list(same))
        look = run.glyphs[0].look
        if look and look.part == "code" and (colours.is_neutral(look.colour) or _FIGURE.fullmatch(run.plain())):
            yield from (word for word in _words(run) if _FIGURE.fullmatch("".join(glyph.text for glyph in word)))


def _behind(picture: Image, corners: Sequence[tuple[int, int]], ink: str) -> tuple[str, bool]:
    """The colour of a part of the page, and whether nothing is drawn on it."""
    (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
    left, top, right, bottom = max(left, 0), max(top, 0), min(right + 1, picture.width), min(bottom + 1, picture.height)
    if left >= right or top >= bottom:
        return colours.WHITE, True
    part = picture.crop((left, top, right, bottom))
    area = part.width * part.height
    counts: Any = nlargest(2, part.getcolors(area) or [], key=itemgetter(0))
    shades = [(count, "#" + bytes(channels).hex()) for count, channels in counts]
    # In large bold type the letters cover more than they leave.
    count, fill = shades[-1] if shades[0][1] == ink and shades[-1][0] > _FLAT_SHARE * area else shades[0]
    extremes: Any = part.getextrema()
    is_blank = all(high - low <= _FAINT for low, high in extremes)
    return fill if count > _FLAT_SHARE * area else "a picture", is_blank


class Marker:
    """Finds a theme in the pages so far, and marks what stands out in the latest."""

    def __init__(self) -> None:
        self._sizes: Counter[float] = Counter()
        self._lengths: Counter[Look] = Counter()
        self._highlighted: list[tuple[str, str]] = []

    def highlighting(self) -> str:
        """A colour that someone gave to a word of code may pass for a highlighter's, so they leave a fingerprint."""
        runs = [(look, "".join(each for _, each in run)) for look, run in groupby(self._highlighted, itemgetter(0))]
        return f"![colours of code](highlighted:{fingerprints.of_values(runs)})" if runs else ""

    def mark(self, pages: Sequence[tuple[Box, Sequence[Line]]]) -> None:
        looks = Counter(glyph.look for _, lines in pages for line in lines for glyph in line.glyphs if glyph.look)
        code = Counter({look: count for look, count in looks.items() if look.part == "code"})
        is_typed = code.total() > 0.9 * looks.total()
        for look, count in looks.items():
            self._sizes[look.size] += count * (not look.is_hidden and (is_typed or look.part != "code"))
        body = max(self._sizes, key=self._sizes.__getitem__, default=0)
        is_highlighted = not is_typed and len({look.colour for look in code}) > 2
        # A highlighter gives every figure one colour.
        figures = [word for _, lines in pages for line in lines for word in _figures(line)] if is_highlighted else []
        is_mixed = len({word[0].look.colour for word in figures if word[0].look}) > 1
        telling = {id(glyph) for word in figures for glyph in word} if is_mixed else set()
        for box, lines in pages:
            for line in lines:
                self._give_roles(line, box, body, is_typed, is_highlighted)
        theme = Theme(self._lengths)
        for line in (line for _, lines in pages for line in lines):
            largest = max((g.look.size for g in line.glyphs if g.look and "size" not in g.look.themed), default=0)
            for glyph in line.glyphs:
                if id(glyph) in telling and glyph.look:
                    glyph.restyle(themed=glyph.look.themed - {"colour"})
                if glyph.look:
                    glyph.marks = theme.marks(glyph.look, largest)

    def _give_roles(self, line: Line, page: Box, body: float, is_typed: bool, is_highlighted: bool) -> None:
        looks = [glyph.look for glyph in line.glyphs if glyph.look and not glyph.look.role]
        if not looks:
            return
        is_code = not is_typed and sum(look.part == "code" for look in looks) == len(looks)
        sizes = [look.size for look in looks if look.part != "code"] or [look.size for look in looks]
        size = median_high(sizes)
        line.is_heading = size > LARGER * body > 0 and min(sizes) * LARGER > body and not line.is_quoted
        is_margin = min(line.box.bottom - page.bottom, page.top - line.box.top) < _MARGIN * page.height
        role = f"{size} points" if line.is_heading else "margin" if is_margin and LARGER * size < body else ""
        role = role if line.is_heading or not is_code else "listing"
        roles: dict[tuple[Look, bool], Look] = {}
        for glyph in line.glyphs:
            if glyph.look is None:
                continue
            if (key := (glyph.look, glyph.is_linked)) not in roles:
                part = "link" if glyph.is_linked else glyph.look.part * (not is_typed) or "quote" * line.is_quoted
                themed = glyph.look.themed | (_HIGHLIGHTED if is_code and is_highlighted else set())
                themed |= {"size"} if glyph.look.part == "code" and not is_typed else set()
                roles[key] = glyph.look._replace(role=glyph.look.role or role, part=part, themed=themed)
            glyph.look = roles[key]
            self._lengths[glyph.look] += 1
            if is_code and is_highlighted:
                look = glyph.look
                self._highlighted.append((colours.name(look.colour) + "b" * look.bold + "i" * look.italic, glyph.text))
