"""Reads a scanned page with Tesseract."""

import pypdfium2

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs.notices import cause

_SCALE = 300 / 72
_MOST_PIXELS_ACROSS = 6_000


def recognise(page: pypdfium2.PdfPage, languages: str) -> str:
    try:
        import pytesseract
    except ImportError as error:
        raise InputError('The setting ocr needs an extra. In a clone of neardup, run: pip install ".[ocr]"') from error
    picture = page.render(scale=min(_SCALE, _MOST_PIXELS_ACROSS / max(page.get_size())), grayscale=True).to_pil()
    try:
        return pytesseract.image_to_string(picture, lang=languages).strip()
    except (pytesseract.TesseractNotFoundError, pytesseract.TesseractError) as error:
        raise InputError(
            f"Tesseract could not read a scan in the language {languages!r} ({cause(error)}). "
            "Install the tesseract program with that language, or change the setting ocr_languages."
        ) from error
