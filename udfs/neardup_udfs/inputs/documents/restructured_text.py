"""Reads reStructuredText with docutils, Sphinx's roles and directives too. Nothing outside the file is included."""

import io
import re
from collections.abc import Iterator

from docutils import nodes
from docutils.core import publish_doctree

from neardup_udfs.inputs.documents import fingerprints, sphinx_markup
from neardup_udfs.inputs.documents.numerals import style_named
from neardup_udfs.inputs.documents.original import Document, Fetch, Original
from neardup_udfs.inputs.documents.titles import first_heading
from neardup_udfs.inputs.documents.tree import Content, comment, node, written
from neardup_udfs.inputs.documents.tree_looks import styled
from neardup_udfs.inputs.documents.web_page import read_page
from neardup_udfs.inputs.documents.writing import write

_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "halt_level": 5,
    "report_level": 2,
    "line_length_limit": 1_000_000,
    "syntax_highlight": "none",
    "traceback": True,
}
_TAGS = {
    "block_quote": "blockquote",
    "bullet_list": "ul",
    "emphasis": "em",
    "strong": "strong",
    "list_item": "li",
    "literal": "code",
    "literal_block": "pre",
    "doctest_block": "pre",
    "math_block": "p",
    "row": "tr",
    "subscript": "sub",
    "superscript": "sup",
    "table": "table",
} | dict.fromkeys(("tgroup", "thead", "tbody", "option", "option_string"), "span")
_UNSEEN = {"substitution_definition", "colspec", "pending"}
_ADMONITIONS = {"attention", "caution", "danger", "error", "hint", "important", "note", "tip", "warning"}


def read(original: Original) -> Document:
    source = original.text()
    with sphinx_markup.understood(source):
        tree = publish_doctree(source, settings_overrides=_SETTINGS | {"warning_stream": io.StringIO()})
    text = write(node("body", *_Translator(original.label, original.fetch).children(tree)))
    # Sphinx builds these as dashes.
    return Document(first_heading(text).replace(" --- ", " — ").replace(" -- ", " – "), text)


class _Translator:
    def __init__(self, label: str, fetch: Fetch) -> None:
        self.label, self.fetch = label, fetch

    def children(self, parent: nodes.Node) -> Iterator[Content]:
        for child in parent.children:
            if isinstance(child, nodes.Element):
                yield from self._element(child)
            elif isinstance(parent, nodes.paragraph):
                yield re.sub(r"(?<=\d)--(?=\d)", "–", child.astext())
            else:
                yield child.astext()

    def _element(self, element: nodes.Element) -> Iterator[Content]:
        kind = element.tagname
        if kind in _UNSEEN:
            return
        content = list(self.children(element))
        match kind:
            case "title" if isinstance(element.parent, nodes.section):
                yield node(f"h{min(_depth(element), 6)}", *content)
            case "comment":
                yield comment(element.astext())
            case "meta":
                yield comment(element.get("content", ""))
            case "literal_block" | "doctest_block" if element.astext().startswith(">>>"):
                yield node("pre", sphinx_markup.without_doctest_flags(element.astext()))
            case "block_quote" if all(isinstance(child, nodes.doctest_block) for child in element.children):
                yield node("div", *content)
            case "reference":
                yield node("a", *content, href=element.get("refuri", ""))
            case "image":
                yield fingerprints.unread(fingerprints.of_reference(element["uri"], self.fetch), element.get("alt", ""))
            case "raw" if element.get("format") == "html":
                yield written(read_page(element.astext(), self.label, self.fetch).text)
            case "enumerated_list":
                yield node("ol", *content, start=str(element.get("start", 1)), type=style_named(element["enumtype"]))
            case "entry":
                yield node(
                    "td",
                    *content,
                    colspan=str(element.get("morecols", 0) + 1),
                    rowspan=str(element.get("morerows", 0) + 1),
                )
            case "footnote_reference" | "citation_reference" | "label":
                yield node("span", "[", *content, "]")
            case "field_name":
                yield node("p", *content, ":")
            case "option_group":
                yield node("p", ", ".join(option.astext() for option in element.children))
            case "classifier":
                yield node("p", ": ", *content)
            case "problematic":
                yield element.astext()
            case "system_message":
                # Markup that docutils refuses is kept as written.
                for block in element.findall(nodes.literal_block):
                    files = re.findall(r":file: +(.+)", block.astext())
                    unread = (fingerprints.unread(fingerprints.of_reference(name, self.fetch)) for name in files)
                    yield node("p", " ".join([block.astext(), *unread]))
            case "inline" if element["classes"] and element["classes"] != ["code"]:
                yield styled(node("span", *content), style=" ".join(element["classes"]))
            case _ if kind in _ADMONITIONS:
                yield node("div", node("p", kind.capitalize()), *content)
            case _:
                yield node(_TAGS.get(kind, "span" if isinstance(element, nodes.Inline) else "div"), *content)


def _depth(title: nodes.Element) -> int:
    return 0 if title.parent is None else isinstance(title, nodes.section) + _depth(title.parent)
