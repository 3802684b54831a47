"""Puts a PDF page's pictures and drawings into its text as fingerprints. Tables' rules and backgrounds leave none."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2
from pypdfium2 import raw

from neardup_udfs.inputs.documents import colours, fingerprints
from neardup_udfs.inputs.documents.looks import Look
from neardup_udfs.inputs.documents.pdf_page import Box, around
from neardup_udfs.inputs.documents.pdf_text import PageText, as_drawn
from neardup_udfs.inputs.documents.tree import tick

# In points.
_THIN = 2.5
_BULLET = 6.5
_TICK_BOX = 16
_TOLERANCE = 0.5
# Past this many, the paths of a page are a map or a plot, and its look is the cheaper fingerprint.
_MOST_PATHS = 5_000
_MOST_PLACED = 200
_MOST_PIXELS = 100_000_000
_DEEPEST_FORM = 64
_ONLY_COLOUR = frozenset(Look._fields) - {"colour"}


@dataclass
class _Path:
    box: Box
    points: list[tuple[int, float, float]]
    """Each with the kind of segment that leads to it."""
    fill: tuple[int, ...] | None
    stroke: tuple[int, ...] | None
    covers_text: bool

    def is_upright(self) -> bool:
        """None of its straight lines slants."""
        steps = (
            (x - x0, y - y0) for (_, x0, y0), (kind, x, y) in pairwise(self.points) if kind == raw.FPDF_SEGMENT_LINETO
        )
        return all(min(abs(across), abs(up)) < _TOLERANCE for across, up in steps)

    @property
    def colour(self) -> str:
        return colours.from_channels(*(channel / 255 for channel in self.fill or self.stroke or (0, 0, 0)))

    def is_oval(self) -> bool:
        """As is drawn around a chosen answer."""
        return sum(kind == raw.FPDF_SEGMENT_LINETO for kind, _, _ in self.points) < 2

    def is_frame(self) -> bool:
        """A rectangle, its corners rounded or not, or a grid."""
        box = self.box
        gaps = (min(x - box.left, box.right - x, y - box.bottom, box.top - y) for _, x, y in self.points)
        return self.is_upright() and len(self.points) > 3 and all(gap < _THIN for gap in gaps)


def add_graphics(page: pypdfium2.PdfPage, text: PageText) -> float:
    """Returns the share of the page that pictures cover."""
    paths: list[_Path] = []
    marks: list[tuple[str, Box]] = []
    written: list[tuple[float, float]] = []
    pictured = 0.0
    for drawn in page.get_objects(max_depth=_DEEPEST_FORM):
        if drawn.type == raw.FPDF_PAGEOBJ_FORM or (drawn.type == raw.FPDF_PAGEOBJ_PATH and len(paths) > _MOST_PATHS):
            continue
        placing = _placing(drawn)
        box = Box(*placing.on_rect(*drawn.get_bounds()))
        if drawn.type == raw.FPDF_PAGEOBJ_TEXT:
            written.append(box.centre)
        elif drawn.type == raw.FPDF_PAGEOBJ_PATH:
            paths += _path(drawn, placing, written)
        elif drawn.type == raw.FPDF_PAGEOBJ_IMAGE:
            pictured += box.width * box.height
            marks.append((_picture(drawn), box))
    boxes = [box for _, box in marks]
    marks = [(picture + _place(box, boxes, text, Box(*page.get_bbox())), box) for picture, box in marks]
    if len(paths) > _MOST_PATHS:
        marks.append((as_drawn(page, whole := Box(*page.get_bbox()), "drawing"), whole))
    else:
        marks += _read_paths(paths, text, Box(*page.get_bbox()))
    for mark, box in marks:
        text.insert(mark, box)
    return pictured / max(page.get_width() * page.get_height(), 1)


def _place(picture: Box, pictures: list[Box], text: PageText, page: Box) -> str:
    """A picture that flows with the text has no place of its own. Another has, and so has what is set upon one."""
    lines = [line.box for line in text.lines]
    others = [*lines, *(pictures if len(pictures) <= _MOST_PLACED else [])]
    upon = [box for box in others if box != picture and picture.holds(*box.centre) and box.width < picture.width]
    is_in_line = (line := text.beside(picture)) is not None and picture.height <= 4 * line.height
    starts = [abs(box.left - picture.left) for box in lines]
    flows = is_in_line or min([*starts, abs(picture.centre[0] - page.centre[0])]) < _TICK_BOX
    if flows and (not upon or picture.width * picture.height > 0.8 * page.width * page.height):
        return ""
    places = [(box.left - picture.left, box.bottom - picture.bottom) for box in upon] + [(picture.left, 0)]
    return " " + fingerprints.places(point for place in places for point in place)


def _placing(drawn: pypdfium2.PdfObject) -> pypdfium2.PdfMatrix:
    """From the space of the forms that hold an object to the page."""
    matrix = pypdfium2.PdfMatrix()
    while (drawn := drawn.container) is not None:
        matrix = matrix.multiply(drawn.get_matrix())
    return matrix


def _picture(image: pypdfium2.PdfImage) -> str:
    width, height = image.get_px_size()
    if 0 < width * height <= _MOST_PIXELS:
        try:
            return fingerprints.unread(fingerprints.of_pixels(image.get_bitmap(render=True).to_pil()))
        except pypdfium2.PdfiumError:
            pass
    return fingerprints.unread(fingerprints.of_bytes(bytes(image.get_data())))


def _path(
    drawn: pypdfium2.PdfObject, placing: pypdfium2.PdfMatrix, written: list[tuple[float, float]]
) -> Iterator[_Path]:
    matrix = drawn.get_matrix().multiply(placing)
    x, y, is_filled, is_stroked = ctypes.c_float(), ctypes.c_float(), ctypes.c_int(), ctypes.c_int()
    points = []
    for index in range(raw.FPDFPath_CountSegments(drawn)):
        segment = raw.FPDFPath_GetPathSegment(drawn, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append((raw.FPDFPathSegment_GetType(segment), *matrix.on_point(x.value, y.value)))
    raw.FPDFPath_GetDrawMode(drawn, is_filled, is_stroked)
    fill = _colour(raw.FPDFPageObj_GetFillColor, drawn) if is_filled.value else None
    stroke = _colour(raw.FPDFPageObj_GetStrokeColor, drawn) if is_stroked.value else None
    if points and (fill or stroke):
        box = around(*(Box(x, y, x, y) for _, x, y in points))
        is_opaque = fill is not None and fill[3] == 255 and min(box.width, box.height) > _THIN and len(points) < 7
        yield _Path(box, points, fill, stroke, is_opaque and any(box.holds(*centre) for centre in written))


def _colour(get: Callable[..., int], drawn: pypdfium2.PdfObject) -> tuple[int, ...]:
    channels = [ctypes.c_uint() for _ in "rgba"]
    get(drawn, *channels)
    return tuple(channel.value for channel in channels)


def _read_paths(paths: list[_Path], text: PageText, page: Box) -> Iterator[tuple[str, Box]]:
    figures = []
    for path in paths:
        sign = _sign(path, text)
        if sign:
            text.insert(sign, path.box, Look(role=sign, colour=path.colour, themed=_ONLY_COLOUR))
        elif _picks_out(path, paths, text) or not (_marks_text(path, paths, text) or _is_decoration(path, text, page)):
            figures.append(path)
    # A small figure on a line of text, such as a drawn tick, says something by the line it is on.
    large = [
        path.box for path in figures if max(path.box.width, path.box.height) > _TICK_BOX or not text.beside(path.box)
    ]
    whole = around(*large) if large else None
    for path in figures:
        if whole is None or not whole.holds(*path.box.centre):
            yield _fingerprint([path], path.box), path.box
    if whole:
        labels = [line.box for line in text.lines if whole.holds(*line.box.centre)]
        yield _fingerprint([path for path in paths if whole.holds(*path.box.centre)], whole, *labels), whole


def _fingerprint(paths: list[_Path], whole: Box, *labels: Box) -> str:
    """The height on the page is left out, since the text around shows it. The column that a figure is in counts."""
    shapes = [
        (
            path.fill,
            path.stroke,
            [(kind, round(x, 1) + 0, round(y - whole.bottom, 1) + 0) for kind, x, y in path.points],
        )
        for path in paths
    ]
    places = [fingerprints.places((box.left, box.bottom - whole.bottom)) for box in labels]
    return fingerprints.unread(fingerprints.of_values(shapes, *places), "drawing")


def _sign(path: _Path, text: PageText) -> str:
    """A browser draws a list's bullets, and a form its empty boxes."""
    box, line = path.box, text.beside(path.box)
    if (
        line is None
        or abs(box.width - box.height) > _TOLERANCE
        or not _THIN < box.width <= _TICK_BOX
        or not path.is_frame()
    ):
        return ""
    if box.width <= min(_BULLET, 0.4 * line.height) and 0 < line.box.left - box.right < 2 * line.height:
        return "-"
    return tick(False) if path.fill is None and not text.under(box) else ""


def _picks_out(path: _Path, paths: list[_Path], text: PageText) -> bool:
    """A box around one line marks a choice, and a bar behind a label has a length. A table's cell has neighbours."""
    box, line = path.box, text.beside(path.box)
    if line is None or not _THIN < box.height < 3 * line.height or box.width <= _THIN:
        return False
    covered = text.under(box)
    if not covered or all(glyph.look and glyph.look.part == "code" for glyph in covered):
        return False
    if path.fill:
        slack = box.width - around(*(glyph.box for glyph in covered)).width
        widest = max(other.box.width for other in text.lines)
        is_row = any(after.box.left - glyph.box.right > line.height for glyph, after in pairwise(covered))
        if (
            is_row
            or colours.is_neutral(path.colour)
            or slack < 2 * line.height
            or abs(box.width - widest) < 0.1 * widest
        ):
            return False
    return sum(abs(other.box.bottom - box.bottom) < _THIN for other in paths) == 1


def _marks_text(path: _Path, paths: list[_Path], text: PageText) -> bool:
    """Applies a line that strikes, underlines or stands beside a quotation."""
    box = path.box
    if box.height > 2 * _THIN >= box.width:
        return _quotes(box, paths, text)
    if box.height > _THIN or box.width <= _THIN:
        return False
    y = box.centre[1]
    near = text.under(Box(box.left, y - _TICK_BOX, box.right, y + _TICK_BOX))
    rises = [(glyph, (y - glyph.baseline) / max(glyph.box.height, 0.1)) for glyph in near]
    crossed = [glyph for glyph, rise in rises if 0.1 < rise < 0.5]
    for glyph in crossed:
        glyph.is_struck = True
    above = [glyph for glyph, rise in rises if -0.25 < rise <= 0.1]
    # The rule of a table or under a heading reaches further than the words.
    is_underline = bool(above) and box.width - around(*(glyph.box for glyph in above)).width < 0.5 * above[0].box.height
    for glyph in above if is_underline else ():
        glyph.restyle(underlined=True)
    return bool(crossed or above)


def _quotes(bar: Box, paths: list[_Path], text: PageText) -> bool:
    lines = [line for line in text.lines if bar.bottom <= line.box.centre[1] <= bar.top]
    gaps = [line.box.left - bar.right for line in lines]
    if not lines or not 0 < min(gaps) < 3 * lines[0].height:
        return False
    # The side of a table or a frame meets other rules.
    reach = Box(bar.left - _THIN, bar.bottom - _THIN, bar.right + _THIN, bar.top + _THIN)
    rules = (other.box for other in paths if other.box.height <= _THIN < other.box.width and other.box != bar)
    if any(reach.holds(rule.left, rule.bottom) for rule in rules):
        return False
    for line in lines:
        line.is_quoted = True
    return True


def _is_decoration(path: _Path, text: PageText, page: Box) -> bool:
    box = path.box
    if path.covers_text:
        return False
    if path.stroke is None and path.fill is not None and min(path.fill[:3]) > 235:
        return True
    if box.height <= _THIN:
        # A rule parts lines of text. One on the level of a line, or a short one far from any, is a bar or an arrow.
        near = text.under(Box(page.left, box.bottom - 2 * _TICK_BOX, page.right, box.top + 2 * _TICK_BOX))
        is_level = any(-0.1 < (box.centre[1] - glyph.baseline) / max(glyph.box.height, 0.1) < 0.6 for glyph in near)
        return box.width <= _THIN or (not is_level and (bool(near) or box.width > page.width / 2))
    if box.width <= _THIN:
        # The side of a table has text beside it.
        return bool(text.under(Box(page.left, box.bottom, page.right, box.top)))
    return path.is_frame() and not path.is_oval() and bool(text.under(box))
