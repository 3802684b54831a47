"""The characters of a PDF page as lines, each character with its place, so that other things can be put among them."""

import ctypes
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise

import pypdfium2
from pypdfium2 import raw

from neardup_udfs.inputs.documents import fingerprints
from neardup_udfs.inputs.documents.looks import Look
from neardup_udfs.inputs.documents.pdf_looks import look_of
from neardup_udfs.inputs.documents.pdf_page import Box, Glyph, Line, around

# PDFium joins a word that is hyphenated at the end of a line, and marks the place with one of these.
_BROKEN_WORD = {0x02, 0xFFFE}
_MOST_PIXELS_ACROSS = 2_000
_MOST_SORTED_LINES = 1_000


class PageText:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        with closing(page.get_textpage()) as layer:
            self.lines = _in_reading_order([Line(glyphs) for glyphs in _lines(layer)])
        nameless = [glyph for line in self.lines for glyph in line.glyphs if not glyph.text]
        for glyph in nameless:
            glyph.text = "\ufffd"
        if nameless:
            self.insert(as_drawn(page, box := around(*(glyph.box for glyph in nameless)), "symbols"), box)

    def under(self, box: Box) -> list[Glyph]:
        near = (line for line in self.lines if line.box.bottom <= box.top and box.bottom <= line.box.top)
        return [glyph for line in near for glyph in line.glyphs if box.holds(*glyph.box.centre)]

    def beside(self, box: Box) -> Line | None:
        """The nearest line at the same height."""
        x, y = box.centre
        level = (
            line for line in self.lines if line.box.bottom <= y <= line.box.top or box.holds(x, line.box.centre[1])
        )
        return min(level, key=lambda line: max(line.box.left - box.right, box.left - line.box.right, 0), default=None)

    def insert(self, text: str, box: Box, look: Look | None = None) -> None:
        line = self.beside(box)
        if line is None or box.height > 4 * line.height:
            above = [at for at, other in enumerate(self.lines) if other.box.centre[1] > box.top]
            at = min(above, key=lambda at: (self.lines[at].box.bottom, -at)) + 1 if above else 0
            self.lines.insert(at, Line([Glyph(text, box, box.bottom)]))
            return
        at = sum(glyph.box.centre[0] < box.centre[0] for glyph in line.glyphs)
        level = Box(box.left, line.box.bottom, box.right, line.box.bottom + line.height)
        line.glyphs.insert(at, Glyph(text, level, line.baseline, follows_space=True, look=look))
        for following in line.glyphs[at + 1 : at + 2]:
            following.follows_space = True


def as_drawn(page: pypdfium2.PdfPage, box: Box, alt: str) -> str:
    """The fingerprint of how a part of the page looks."""
    bitmap = page.render(scale=min(2, _MOST_PIXELS_ACROSS / max(page.get_size())))
    converter = bitmap.get_posconv(page)
    xs, ys = zip(converter.to_bitmap(box.left, box.top), converter.to_bitmap(box.right, box.bottom), strict=True)
    part = (max(min(xs), 0), max(min(ys), 0), min(max(xs) + 1, bitmap.width), min(max(ys) + 1, bitmap.height))
    picture = bitmap.to_pil()
    return fingerprints.unread(
        fingerprints.of_pixels(picture.crop(part) if part[0] < part[2] and part[1] < part[3] else picture), alt
    )


def _lines(layer: pypdfium2.PdfTextPage) -> Iterator[list[Glyph]]:
    handle, rect, x, y = layer.raw, raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    line: list[Glyph] = []
    looks: dict[bytes, Look] = {}
    is_spaced = is_broken = False
    for index in range(layer.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        character = "-" if code in _BROKEN_WORD else chr(min(code, 0x10FFFF))
        if character.isspace() and character not in "\x1c\x1d\x1e\x1f":
            is_broken |= character in "\r\n"
            is_spaced |= character not in "\r\n"
            continue
        if 0xDC00 <= code <= 0xDFFF and line and "\ud800" <= line[-1].text <= "\udbff":
            line[-1].text = (line[-1].text + character).encode("utf-16", "surrogatepass").decode("utf-16")
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, rect)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        is_nameless = character < " " or "\ue000" <= character <= "\uf8ff" or character == "\ufffd"
        glyph = Glyph(
            "" if is_nameless else character, Box(rect.left, rect.bottom, rect.right, rect.top), y.value, is_spaced
        )
        if drawn := raw.FPDFText_GetTextObject(handle, index):
            glyph.look = looks.get(bytes(drawn)) or looks.setdefault(bytes(drawn), look_of(drawn, handle, index))
        if is_broken and line:
            if _goes_on(line[-1], glyph):
                glyph.follows_space |= glyph.box.left - line[-1].box.right > 0.15 * glyph.box.height
            else:
                yield line
                line = []
        line.append(glyph)
        is_spaced, is_broken = False, code in _BROKEN_WORD
    if line:
        yield line


def _in_reading_order(lines: list[Line]) -> list[Line]:
    """The order of drawing, which keeps columns apart, except that text drawn late into a gap goes into that gap."""
    starts = [at for at in range(1, len(lines)) if lines[at].box.top > lines[at - 1].box.top]
    if len(lines) > _MOST_SORTED_LINES:
        return lines
    ordered: list[Line] = []
    for start, end in pairwise([0, *starts, len(lines)]):
        run = lines[start:end]
        if any(abs(line.baseline - other.baseline) < 0.7 * line.height for line in run for other in ordered):
            ordered += run
            continue
        for line in run:
            ordered.insert(
                max((at + 1 for at, other in enumerate(ordered) if other.box.top > line.box.top), default=0), line
            )
    return ordered


def _goes_on(last: Glyph, glyph: Glyph) -> bool:
    """PDFium may end a line at raised or lowered text."""
    overlap = min(last.box.top, glyph.box.top) - max(last.box.bottom, glyph.box.bottom)
    return overlap > 0.3 * min(last.box.height, glyph.box.height) and glyph.box.left > last.box.centre[0]
