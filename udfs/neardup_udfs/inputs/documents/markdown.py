"""Reads Markdown as written, except that pictures and included files get fingerprints."""

import html
import re

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference

from neardup_udfs.inputs.documents import fingerprints
from neardup_udfs.inputs.documents.original import Document, Original
from neardup_udfs.inputs.documents.titles import find_title

# Media, and the ways in which Obsidian, MkDocs, Jekyll, mdBook, Hugo and VitePress include a file.
_INCLUSION = re.compile(
    r"<(?:video|audio|source|iframe|embed|object)\s[^<>]*>|!\[\[[^\]\n]+\]\]"
    r"|\{(?:!|%-? *include|\{#include|\{[<%] *(?:include|readfile))[^{}\n]+\}+|(?:--8<--|<<<) [^\n]+"
)
_PICTURE = re.compile(
    r"(?<!`)(?P<ticks>`++)(?:[^\n]|\n(?!\n))+?(?P=ticks)"
    r"|(?<!\\)!\[(?P<alt>[^\[\]]*)\]"
    r"""(?:\(\s*(?P<address><[^<>\n]*>|(?:[^\s()]|\([^\s()]*\))+)(?:\s+["'](?P<title>[^\n]*?)["'])?\s*\)"""
    r"|\[(?P<label>[^\[\]]*)\])?"
    r"|(?P<tag><img\s[^<>]*>)"
    rf"|(?P<inclusion>{_INCLUSION.pattern})"
)
_FILE_NAME = re.compile(r"[\w./-]{1,255}\.\w+")
_ATTRIBUTE = re.compile(r"""\s(src|alt)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


def read(original: Original) -> Document:
    text = original.text()
    if "![" in text or "<img" in text or _INCLUSION.search(text):
        text = _with_fingerprints(text, original)
    return Document(find_title(text, "markdown"), text)


def _with_fingerprints(text: str, original: Original) -> str:
    found: dict[str, dict[str, dict[str, str]]] = {}
    tokens = MarkdownIt().disable("inline").parse(text, found)

    def fingerprint(picture: re.Match[str]) -> str:
        if picture["inclusion"]:
            files = filter(None, map(original.fetch, _FILE_NAME.findall(picture[0])))
            return " ".join([picture[0], *(fingerprints.unread(fingerprints.of_file(data)) for data in files)])
        address, alt = picture["address"], picture["alt"]
        if picture["tag"]:
            attributes = {name: "".join(values) for name, *values in _ATTRIBUTE.findall(picture["tag"])}
            address, alt = attributes.get("src"), html.unescape(attributes.get("alt", ""))
        elif alt is not None and not address:
            address = found.get("references", {}).get(normalizeReference(picture["label"] or alt), {}).get("href")
        if not address or address.startswith("unread:"):
            return picture[0]
        digest = fingerprints.of_reference(html.unescape(address.strip("<>")), original.fetch)
        return fingerprints.unread(digest, " ".join(filter(None, (alt, picture["title"]))))

    lines = text.split("\n")
    prose = [token.map for token in tokens if token.type in ("inline", "html_block") and token.map]
    for start, end in reversed(prose):
        lines[start:end] = [_PICTURE.sub(fingerprint, "\n".join(lines[start:end]))]
    return "\n".join(lines)
