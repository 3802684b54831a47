"""Strips a text of its presentation, so that a search finds its copies. What this erases proves nothing."""

import html
import re
import unicodedata

from neardup_udfs.text import pages, spelling
from neardup_udfs.text.layout import FOOTER_MARK

# NFKC would spell ™ in letters, and join them to the word before.
_TYPOGRAPHY = spelling.TYPOGRAPHY | str.maketrans("", "", "®™¶")
# Without a mark between them, 10² would become 102 and 1½ would become 11/2.
_AFTER_DIGIT = re.compile(r"(?<=\d)(?=[²³¹⁰⁴-⁹¼-¾⅐-⅞])")
_ENTITY = re.compile(r"&#?\w+;")
# Only real tags: `<name>` in a usage line is content, and struck-out text changes the meaning.
_ATTRIBUTES = r"(?:\s+[\w-]+=(?:\"[^\"<>]*\"|'[^'<>]*'|[^\s<>]+))*\s*/?>"
_INLINE_TAG = re.compile(rf"(?<!`)</?(?:a|b|i|u|em|strong|span|code|tt|kbd|font|small|mark|abbr){_ATTRIBUTES}", re.I)
_BLOCK_TAG = re.compile(
    rf"(?<!`)</?(?:p|br|hr|div|h[1-6]|[uod]l|li|d[td]|pre|t[rdh]|table|tbody|thead|blockquote|sub|sup|inf|html|body"
    rf"|section|article|main){_ATTRIBUTES}",
    re.I,
)
_HREF = re.compile(r"<a\s[^<>]*?href=[\"']([^\"'\s<>]+)[\"'][^<>]*>([^<]*)", re.I)
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])-\r?\n[ \t]*(?=[^\W\d])")
_ROLE = re.compile(r":[a-z][a-z:-]{1,30}:(?=`)")
_ASIDES = re.compile(rf"<!--.{{0,5000}}?-->|\n{FOOTER_MARK}\n.*", re.S)

# The target of a Markdown or reStructuredText link.
_LINK_TARGET = re.compile(r"\]\(([^()\s]*)(?: \"[^\"]*\")?\)|<([^<>\s`]+)>(?=`)")


def _clean(text: str) -> str:
    """The text with one spelling for each typographic variant, and without tags and tracking parameters."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\n", " "), text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _AFTER_DIGIT.sub(" ", text.translate(_TYPOGRAPHY)))
    if "<" in text:
        text = _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", _HREF.sub(r"\2](\1)", text)))
    if ":`" in text:
        text = _ROLE.sub("", text)
    if "=" in text:
        text = spelling.TRACKING.sub("", text)
    return text


def _is_page_line(line: str) -> bool:
    return not line.isdigit() and pages.page_number_span(line) is not None


def normalised(text: str) -> str:
    """The text in lower case and in whole words, without its link targets, page numbers, comments and site footer."""
    if "<!--" in text or FOOTER_MARK in text:
        text = _ASIDES.sub(" ", text).strip() or text
    text = _clean(text).casefold().replace("n't", " not")
    if "-\n" in text or "-\r" in text:
        text = _BROKEN_WORD.sub("", text)
    if "](" in text or ">`" in text:
        text = _LINK_TARGET.sub(" ", text)
    if "\n" in text and ("page" in text or "\n-" in text or "seite" in text or "gina" in text or "页" in text):
        text = "\n".join(line for line in text.split("\n") if not _is_page_line(line.strip()))
    return text
