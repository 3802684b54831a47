"""Reads a Word document as it stands with its tracked changes accepted, tables, text boxes and notes included."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from lxml import etree

from neardup_udfs.inputs import limits
from neardup_udfs.inputs.archives import check_zip
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.notices import UnreadableError

_PARTS = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
# Fallback repeats a drawing's text for old readers, and tabs lists tab stops.
_UNSEEN = {"del", "moveFrom", "Fallback", "tabs"}
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_word(file: InputFile) -> tuple[str, str]:
    """The title and the text, with a blank line between paragraphs."""
    paragraphs: list[str] = []
    title = ""
    try:
        with zipfile.ZipFile(file.path) as archive:
            check_zip(archive, file)
            for name in sorted(filter(_PARTS.fullmatch, archive.namelist())):
                with archive.open(name) as part:
                    for style, text in _paragraphs(part, file.label):
                        paragraphs.append(text)
                        if not title and style.lower().startswith(("title", "heading")):
                            title = text
            # The properties often hold a template's title, so the page comes first.
            if not title and "docProps/core.xml" in archive.namelist():
                parser = etree.XMLParser(resolve_entities=False)
                title = etree.fromstring(archive.read("docProps/core.xml"), parser).findtext("{*}title") or ""
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, etree.XMLSyntaxError) as error:
        raise UnreadableError("damaged or locked with a password") from error
    limits.check_document(sum(map(len, paragraphs)), file.label)
    return title, "\n\n".join(paragraphs)


def _paragraphs(part: IO[bytes], label: str) -> Iterator[tuple[str, str]]:
    """Each paragraph's style and text."""
    runs: list[str] = []
    style, depth, unseen = "", 0, 0
    for event, element in etree.iterparse(part, ("start", "end"), resolve_entities=False, huge_tree=True):
        tag = element.tag.rpartition("}")[2]
        step = 1 if event == "start" else -1
        depth += step
        if depth > limits.NESTING:
            raise limits.too_deep(label)
        if tag in _UNSEEN:
            unseen += step
        elif tag == "p" and not unseen:
            # Also at the start, since a text box puts paragraphs inside a paragraph.
            if text := "".join(runs).strip():
                yield style, text
            runs, style = [], ""
        elif event == "end" and not unseen:
            if tag == "pStyle":
                style = next(iter(element.attrib.values()), "")
            runs.append((element.text or "") if tag == "t" else _MARKS.get(tag, ""))
        if event == "end":
            element.clear()
