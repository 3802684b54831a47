"""Reads an EPUB book: its pages in reading order, as one document."""

import posixpath
from urllib.parse import unquote

from neardup_udfs.inputs.documents import fingerprints
from neardup_udfs.inputs.documents.neighbours import within
from neardup_udfs.inputs.documents.original import DAMAGED, Document, Original
from neardup_udfs.inputs.documents.titles import first_heading, from_metadata
from neardup_udfs.inputs.documents.tree import aside, attribute, node, text_of
from neardup_udfs.inputs.documents.web_page import decode_page, read_page
from neardup_udfs.inputs.documents.writing import write
from neardup_udfs.inputs.encoding import is_binary
from neardup_udfs.inputs.notices import UnreadableError


def read(original: Original) -> Document:
    with original.archive() as archive:
        container = original.xml(archive.read("META-INF/container.xml"))
        index = attribute(container.find(".//{*}rootfile"), "full-path")
        package = original.xml(archive.read(index))
        items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
        order = [entry.get("idref") for entry in package.iterfind("{*}spine/{*}itemref")]
        # A page outside the spine, such as one of notes, is reached by a link.
        order += [key for key, item in items.items() if "html" in item.get("media-type", "")]
        creators = (text_of(creator) for creator in package.iterfind("{*}metadata//{*}creator"))
        pages = [write(node("p", *(aside("author", creator) for creator in creators)))]
        fetch = within(archive, index)
        for item in (items[key] for key in dict.fromkeys(order)):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(index), unquote(item.get("href", ""))))
            data = archive.read(name)
            if "html" not in item.get("media-type", ""):
                pages.append(fingerprints.unread(fingerprints.of_file(data)))
            elif is_binary(data):
                raise UnreadableError(DAMAGED)
            else:
                pages.append(read_page(decode_page(data), original.label, within(archive, name)).text)
        named = attribute(package.find("{*}metadata//{*}meta[@name='cover']"), "content")
        for key, item in items.items():
            if key == named or "cover-image" in item.get("properties", "").split():
                digest = fingerprints.of_reference(item.get("href", ""), fetch)
                pages[:0] = [] if any(digest in page for page in pages) else [fingerprints.unread(digest, "cover")]
    text = "\n\n".join(filter(None, pages))
    return Document(from_metadata(package.findtext("{*}metadata//{*}title")) or first_heading(text), text)
