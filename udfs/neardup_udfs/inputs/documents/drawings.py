"""Reads what Word and PowerPoint share: related parts, pictures, charts and diagrams."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from neardup_udfs.inputs.documents import fingerprints
from neardup_udfs.inputs.documents.original import Element, Original
from neardup_udfs.inputs.documents.tree import attribute, name_of

# Editors renumber these on every save.
_BOOKKEEPING = {"id", "name", "spid", "anchorId", "editId", "paraId", "textId", "modelId", "relativeHeight", "gfxdata"}
_APART = {"extLst", "txbxContent", "txBody", "Fallback"}


class Part:
    """One part of a package that python-docx or python-pptx has opened."""

    def __init__(self, part: Any, original: Original) -> None:
        self._part, self._original = part, original

    def xml(self) -> Element:
        return self._original.xml(self._part.blob)

    def data(self) -> bytes:
        return self._part.blob

    @property
    def content_type(self) -> str:
        return self._part.content_type

    def related(self, kind: str) -> Iterator["Part"]:
        for relation in self._part.rels.values():
            if relation.reltype.endswith(f"/{kind}") and not relation.is_external:
                yield Part(relation.target_part, self._original)

    def target(self, key: str) -> "Part | None":
        relation = self._part.rels.get(key)
        return None if relation is None or relation.is_external else Part(relation.target_part, self._original)

    def address(self, key: str) -> str:
        relation = self._part.rels.get(key)
        return "" if relation is None else relation.target_ref

    def digest(self, key: str) -> str:
        target = self.target(key)
        if target is None:
            return fingerprints.of_reference(self.address(key), self._original.fetch)
        is_markup = target.content_type.endswith("+xml") and "svg" not in target.content_type
        return (
            fingerprints.of_values(list(target._outline(target.xml(), False)))
            if is_markup
            else fingerprints.of_file(target.data())
        )

    def fingerprint(self, element: Element) -> str:
        """Stands for a drawing, or for any element that the reader does not know."""
        described = next(element.iter("{*}docPr", "{*}cNvPr", "{*}shape"), None)
        alt = attribute(described, "descr") or attribute(described, "alt") or " ".join(self._words(element))
        return fingerprints.unread(
            self._picture(element) or fingerprints.of_values(list(self._outline(element, True))), alt
        )

    def _picture(self, element: Element) -> str | None:
        """For a drawing that is one whole, upright picture and no more."""
        pictures = list(element.iter("{*}blip", "{*}imagedata"))
        others = next(element.iter("{*}wsp", "{*}OLEObject", "{*}oleObj", "{*}videoFile", "{*}audioFile"), None)
        changes = [value for crop in element.iter("{*}srcRect") for value in crop.values()]
        changes += [turn.get(name, "0") for turn in element.iter("{*}xfrm") for name in ("rot", "flipH", "flipV")]
        keys = [key for picture in pictures for key in _relation_keys(picture)]
        is_plain = len(pictures) == 1 and keys and others is None and set(changes) <= {"0"}
        return self.digest(keys[0]) if is_plain else None

    def _outline(self, element: Element, follows: bool) -> Iterator[object]:
        keys = _relation_keys(element)
        values = {name.rpartition("}")[2]: value for name, value in element.items() if value not in keys}
        kept = sorted(pair for pair in values.items() if pair[0] not in _BOOKKEEPING and not pair[0].startswith("rsid"))
        yield name_of(element), kept, (element.text or "").strip(), [self.digest(key) for key in keys if follows]
        for child in element.iterchildren(etree.Element):
            if name_of(child) not in _APART:
                yield from self._outline(child, follows)

    def _words(self, element: Element) -> Iterator[str]:
        """The labels and values of a chart or a diagram."""
        for pointer in element.iter("{*}chart", "{*}relIds"):
            if target := self.target(attribute(pointer, "dm") or attribute(pointer, "id")):
                yield from (word.text for word in target.xml().iter("{*}t", "{*}v") if word.text)


def _relation_keys(element: Element) -> list[str]:
    return [value for name, value in element.items() if "/relationships}" in name and value]
