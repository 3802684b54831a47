"""Reads a PDF with PDFium: its text, and in their places its links, form values, annotations and drawings."""

import ctypes
import re
from contextlib import closing
from itertools import takewhile
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from neardup_udfs.inputs import limits
from neardup_udfs.inputs.documents import fingerprints
from neardup_udfs.inputs.documents.ocr import recognise
from neardup_udfs.inputs.documents.original import DAMAGED, Document, Original
from neardup_udfs.inputs.documents.pdf_annotations import add_annotations
from neardup_udfs.inputs.documents.pdf_graphics import add_graphics
from neardup_udfs.inputs.documents.pdf_layout import write_page
from neardup_udfs.inputs.documents.pdf_looks import Marker, add_backgrounds
from neardup_udfs.inputs.documents.pdf_page import Box, Line
from neardup_udfs.inputs.documents.pdf_text import PageText
from neardup_udfs.inputs.documents.titles import from_metadata
from neardup_udfs.inputs.notices import UnreadableError

# A scanner may stamp a page with its name or a page number. That does not make the page readable.
_STAMP_LENGTH = 50
_SCAN_SHARE = 0.5
_HEADING_RATIO = 1.25
# The theme is found in this many pages before any is written. A page's characters take about a megabyte.
_PAGES_AT_ONCE = 40


class _Page(NamedTuple):
    box: Box
    lines: list[Line]
    heading: str
    is_scan: bool
    """It is a picture whose text was not read."""
    recognised: str = ""


def read(original: Original) -> Document:
    try:
        with original.path.open("rb") as handle, closing(pypdfium2.PdfDocument(handle)) as document:
            if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                document.init_forms()
            title = from_metadata(document.get_metadata_value("Title"))
            texts: list[str] = []
            marker, scans = Marker(), 0
            for start in range(0, len(document), _PAGES_AT_ONCE):
                numbers = range(start, min(start + _PAGES_AT_ONCE, len(document)))
                pages = [_read_page(document[number], original.ocr) for number in numbers]
                title = title or ("" if start else pages[0].heading)
                marker.mark([(page.box, page.lines) for page in pages])
                texts += [page.recognised + write_page(page.lines) for page in pages]
                scans += sum(page.is_scan for page in pages)
                limits.check_document(sum(map(len, texts)), original.label)
            whole = "\n\n".join(filter(None, ["\n\f".join(texts), marker.highlighting(), *_enclosures(document)]))
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        raise UnreadableError(DAMAGED) from error
    if scans > len(texts) / 2:
        raise UnreadableError("scanned, with no text to read unless the setting ocr is on")
    return Document(title, whole)


def _read_page(page: pypdfium2.PdfPage, ocr: str | None) -> _Page:
    with closing(page):
        text = PageText(page)
        heading, length = _heading(text), sum(len(line.glyphs) for line in text.lines)
        pictured = add_graphics(page, text)
        add_annotations(page, text)
        add_backgrounds(page, text.lines, pictured > _SCAN_SHARE)
        is_scan = pictured > 0 and length < _STAMP_LENGTH
        if ocr and (is_scan or (pictured > _SCAN_SHARE and length < 10 * _STAMP_LENGTH)):
            return _Page(Box(*page.get_bbox()), text.lines, heading, False, f"{recognise(page, ocr)}\n\n")
        return _Page(Box(*page.get_bbox()), text.lines, heading, is_scan)


def _heading(text: PageText) -> str:
    """The first lines in the page's largest type, where that is well above the rest."""
    lines = [line for line in text.lines if re.search(r"\w", line.plain())]
    sizes = sorted(glyph.box.height for line in lines for glyph in line.glyphs)
    largest = max((line.height for line in lines[:5]), default=0)
    if not sizes or largest < _HEADING_RATIO * sizes[len(sizes) // 2]:
        return ""
    first = next(at for at, line in enumerate(lines) if line.height == largest)
    title = " ".join(line.plain() for line in takewhile(lambda line: line.height > 0.95 * largest, lines[first:]))
    return title if len(title) <= 200 else ""


def _enclosures(document: pypdfium2.PdfDocument) -> list[str]:
    """Attached files, and the data of an XFA form."""
    attachments = [document.get_attachment(index) for index in range(document.count_attachments())]
    marks = [fingerprints.unread(fingerprints.of_file(bytes(file.get_data())), file.get_name()) for file in attachments]
    packets = []
    for index in range(raw.FPDF_GetXFAPacketCount(document)):
        length = ctypes.c_ulong()
        raw.FPDF_GetXFAPacketContent(document, index, None, 0, length)
        packets.append(ctypes.create_string_buffer(length.value))
        raw.FPDF_GetXFAPacketContent(document, index, packets[-1], length.value, length)
    if packets:
        marks.append(fingerprints.unread(fingerprints.of_bytes(b"".join(packet.raw for packet in packets)), "form"))
    return marks
