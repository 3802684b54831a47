"""Puts a PDF page's links, form values and annotations into its text."""

import ctypes
from collections.abc import Callable
from typing import Any

import pypdfium2
from pypdfium2 import raw

from neardup_udfs.inputs.documents import fingerprints
from neardup_udfs.inputs.documents.pdf_page import Box
from neardup_udfs.inputs.documents.pdf_text import PageText, as_drawn
from neardup_udfs.inputs.documents.tree import tick

_MARKINGS = {
    raw.FPDF_ANNOT_HIGHLIGHT: "highlighted",
    raw.FPDF_ANNOT_UNDERLINE: "underlined",
    raw.FPDF_ANNOT_SQUIGGLY: "underlined",
    raw.FPDF_ANNOT_REDACT: "redacted",
}
_WRITTEN_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


def add_annotations(page: pypdfium2.PdfPage, text: PageText) -> None:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            rect = raw.FS_RECTF()
            raw.FPDFAnnot_GetRect(annotation, rect)
            box = Box(
                min(rect.left, rect.right),
                min(rect.bottom, rect.top),
                max(rect.left, rect.right),
                max(rect.bottom, rect.top),
            )
            if shown := _read(page, annotation, box, text):
                text.insert(shown, box)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _read(page: pypdfium2.PdfPage, annotation: Any, box: Box, text: PageText) -> str:
    kind = raw.FPDFAnnot_GetSubtype(annotation)
    said = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    author = _string(raw.FPDFAnnot_GetStringValue, annotation, b"T")
    comment = f"[comment{f' by {author}' if author else ''}: {said}]" if said else ""
    if kind == raw.FPDF_ANNOT_POPUP:
        return ""
    if kind == raw.FPDF_ANNOT_WIDGET:
        return _field(page, annotation, box)
    if kind == raw.FPDF_ANNOT_LINK:
        target, covered = _target(page, annotation), text.under(box)
        for glyph in covered:
            glyph.link, glyph.is_linked = target, True
        return f"[]({target})" if target and not covered else ""
    if kind in (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FREETEXT) and said:
        return comment
    if kind == raw.FPDF_ANNOT_FILEATTACHMENT and (file := raw.FPDFAnnot_GetFileAttachment(annotation)):
        return fingerprints.unread(
            fingerprints.of_file(bytes(pypdfium2.PdfAttachment(file, page.pdf).get_data())), said
        )
    covered = [glyph for quad in _quads(annotation) or [box] for glyph in text.under(quad)]
    if kind == raw.FPDF_ANNOT_STRIKEOUT and covered:
        for glyph in covered:
            glyph.is_struck = True
        return comment
    if kind in _MARKINGS and covered:
        words = "".join(" " * glyph.follows_space + glyph.text for glyph in covered).strip()
        return f"[{_MARKINGS[kind]}: {words}] {comment}".strip()
    return as_drawn(page, box, said or _string(raw.FPDFAnnot_GetStringValue, annotation, b"Name"))


def _field(page: pypdfium2.PdfPage, widget: Any, box: Box) -> str:
    form = page.formenv
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget) if form else None
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        state = _string(raw.FPDFAnnot_GetStringValue, widget, b"AS")
        return tick(bool(raw.FPDFAnnot_IsChecked(form, widget)) or state not in ("", "Off"))
    if kind not in _WRITTEN_FIELDS:
        return as_drawn(page, box, _string(raw.FPDFAnnot_GetStringValue, widget, b"V"))
    options = range(0 if kind == raw.FPDF_FORMFIELD_TEXTFIELD else raw.FPDFAnnot_GetOptionCount(form, widget))
    chosen = [
        _string(raw.FPDFAnnot_GetOptionLabel, form, widget, at)
        for at in options
        if raw.FPDFAnnot_IsOptionSelected(form, widget, at)
    ]
    # An empty field holds its place, or one value in either of two fields would read the same.
    return ", ".join(chosen) or _string(raw.FPDFAnnot_GetFormFieldValue, form, widget) or "___"


def _target(page: pypdfium2.PdfPage, annotation: Any) -> str:
    """Empty for a link within the document."""
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    for get, arguments in ((raw.FPDFAction_GetURIPath, (page.pdf, action)), (raw.FPDFAction_GetFilePath, (action,))):
        if action and (size := get(*arguments, None, 0)):
            buffer = ctypes.create_string_buffer(size)
            get(*arguments, buffer, size)
            return buffer.value.decode(errors="backslashreplace").replace(" ", "%20")
    return ""


def _quads(annotation: Any) -> list[Box]:
    boxes = []
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        quad = raw.FS_QUADPOINTSF()
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        boxes.append(Box(min(xs), min(ys), max(xs), max(ys)))
    return boxes


def _string(get: Callable[..., int], *arguments: Any) -> str:
    size = get(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    get(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())
