"""Finds the value that Word puts into a content control from an XML part, in place of the text saved in it."""

import re

from lxml import etree

from neardup_udfs.inputs.documents.drawings import Part
from neardup_udfs.inputs.documents.original import Element
from neardup_udfs.inputs.documents.tree import attribute, text_of

_PREFIX = re.compile(r"""xmlns:([\w.-]+)=["']([^"']+)["']""")


class Bindings:
    def __init__(self, main: Part, package: Part) -> None:
        self._parts = [*main.related("customXml")]
        self._parts += [*package.related("core-properties"), *package.related("extended-properties")]
        self._stores: list[tuple[str, Element]] = []

    def value(self, control: Element) -> str | None:
        """None where it is not bound, or its part has no such value."""
        binding = control.find("{*}sdtPr/{*}dataBinding")
        if binding is None:
            return None
        self._stores = self._stores or [(_store_id(part), part.xml()) for part in self._parts]
        prefixes = dict(_PREFIX.findall(attribute(binding, "prefixMappings")))
        wanted = attribute(binding, "storeItemID").upper()
        for _, root in sorted(self._stores, key=lambda store: store[0] != wanted):
            try:
                found = root.xpath(attribute(binding, "xpath"), namespaces=prefixes)
            except etree.XPathError:
                return None
            if isinstance(found, list) and found:
                return str(found[0]) if isinstance(found[0], str) else text_of(found[0])
        return None


def _store_id(part: Part) -> str:
    return "".join(attribute(properties.xml(), "itemID") for properties in part.related("customXmlProps")).upper()
