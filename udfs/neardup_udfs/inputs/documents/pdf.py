"""Reads a PDF with PDFium: its text, and in their places its links, form values, annotations and drawings."""

import ctypes
import re
from contextlib import closing
from itertools import takewhile

import pypdfium2
from pypdfium2 import raw

from neardup_udfs.inputs import limits
from neardup_udfs.inputs.documents import fingerprints
from neardup_udfs.inputs.documents.ocr import recognise
from neardup_udfs.inputs.documents.original import DAMAGED, Document, Original
from neardup_udfs.inputs.documents.pdf_annotations import add_annotations
from neardup_udfs.inputs.documents.pdf_graphics import add_graphics
from neardup_udfs.inputs.documents.pdf_layout import write_page
from neardup_udfs.inputs.documents.pdf_text import PageText
from neardup_udfs.inputs.documents.titles import from_metadata
from neardup_udfs.inputs.notices import UnreadableError

# A scanner may stamp a page with its name or a page number. That does not make the page readable.
_STAMP_LENGTH = 50
_SCAN_SHARE = 0.5
_HEADING_RATIO = 1.25


def read(original: Original) -> Document:
    pages: list[str] = []
    heading = ""
    scans = size = 0
    try:
        with original.path.open("rb") as handle, closing(pypdfium2.PdfDocument(handle)) as document:
            if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                document.init_forms()
            title = from_metadata(document.get_metadata_value("Title"))
            for page in document:
                with closing(page):
                    text = PageText(page)
                    heading = heading if pages else _heading(text)
                    length = sum(len(line.glyphs) for line in text.lines)
                    pictured = add_graphics(page, text)
                    add_annotations(page, text)
                    pages.append(write_page(text.lines))
                    is_scan = pictured > 0 and length < _STAMP_LENGTH
                    if original.ocr and (is_scan or (pictured > _SCAN_SHARE and length < 10 * _STAMP_LENGTH)):
                        pages[-1] = f"{recognise(page, original.ocr)}\n\n{pages[-1]}"
                    else:
                        scans += is_scan
                size += len(pages[-1])
                limits.check_document(size, original.label)
            whole = "\n\n".join(filter(None, ["\n\f".join(pages), *_enclosures(document)]))
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        raise UnreadableError(DAMAGED) from error
    if scans > len(pages) / 2:
        raise UnreadableError("scanned, with no text to read unless the setting ocr is on")
    return Document(title or heading, whole)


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
