"""Reads the text layer of a PDF."""

from contextlib import closing

import pypdfium2
import pypdfium2.raw

from neardup_udfs.inputs import limits
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.notices import UnreadableError

# A scanner may stamp a page with its name or a page number. That does not make the page readable.
_STAMP_LENGTH = 50


def read_pdf(file: InputFile) -> tuple[str, str]:
    """The title and the text, with a blank line between pages."""
    pages: list[str] = []
    scanned = size = 0
    try:
        with file.path.open("rb") as handle, closing(pypdfium2.PdfDocument(handle)) as document:
            title = document.get_metadata_value("Title")
            for page in document:
                with closing(page), closing(page.get_textpage()) as layer:
                    text = layer.get_text_range().strip()
                    if len(text) < _STAMP_LENGTH:
                        scanned += any(True for _ in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
                size += len(text)
                limits.check_document(size, file.label)
                # PDFium joins a word that was hyphenated at the end of a line, and marks the place.
                pages.append(text.replace("\r\n", "\n").replace("\ufffe", "").replace("\x02", ""))
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        raise UnreadableError("damaged or locked with a password") from error
    text = "\n\n".join(filter(None, pages))
    if not text or scanned > len(pages) / 2:
        raise UnreadableError("scanned, with no text to read until OCR is run")
    first_line = text.partition("\n")[0]
    return title.strip() or (first_line if len(first_line) <= 200 else ""), text
