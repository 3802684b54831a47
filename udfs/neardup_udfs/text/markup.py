"""Recognises what is presentation and not content: typography, markup, tracking parameters and page furniture."""

import html
import re
import unicodedata

_TYPOGRAPHY = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛ʼ", "'"),
        **dict.fromkeys("“”„«»", '"'),
        **dict.fromkeys("‐‑‒–−", "-"),
        **dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0f\u0640®™¶", None),
        "©": " © ",
        **dict.fromkeys("—―", " - "),
        "≤": "<=",
        "≥": ">=",
        "≠": "!=",
        "→": "->",
    }
)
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
_ROLE = re.compile(r":[a-z][a-z:-]{1,30}:(?=`)")
_PARAMETER = r"(?:utm_\w+|gclid|fbclid|msclkid|mc_[ce]id|igshid|_ga)=[\w.%+~,/:-]*(?<![.,:])"
_TRACKING = re.compile(rf"&{_PARAMETER}|(?<=\?)(?:{_PARAMETER}&?)+")

# The target of a Markdown or reStructuredText link.
LINK_TARGET = re.compile(r"\]\(([^()\s]*)(?: \"[^\"]*\")?\)|<([^<>\s`]+)>(?=`)")

_PAGE = r"(?:page|seite|página|pagina) ?\d{1,4}(?: ?(?:of|/|von|sur|de|di) ?\d{1,4})?"
_PAGE_OF = r"page \d{1,4} of \d{1,4}"
# A line that is a page number, or a short running header or footer that holds one.
_PAGE_LINE = re.compile(
    rf"[^\w\n]{{0,12}}{_PAGE}(?:[^\w\n.,]{{0,12}}|(?: [-|·•] |  ).{{0,80}})"
    rf"|.{{0,80}}(?: [-|·•] +|  ){_PAGE}(?: [-|·•] .{{0,60}})?|.{{0,60}} {_PAGE_OF}"
    r"|--? ?\d{1,4} ?--?|第 ?\d{1,4} ?页.{0,10}",
    re.I,
)
_PAGE_NUMBER = re.compile(rf"{_PAGE}|^\s*--? ?\d{{1,4}} ?--?\s*$|第 ?\d{{1,4}} ?页", re.I)
_DOUBTFUL_PAGE_LINE = re.compile(r"\s*(?:\d{1,4} (?:of|/) \d{1,4}|\[\d{1,4}\]|p\. ?\d{1,4}|.*\bPage \d{1,4}\.?)\s*")
_PAGE_HINT = re.compile(r"(?:age|AGE|ite|ITE|ina|INA|第|-) ?\d")


def clean(text: str) -> str:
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
        text = _TRACKING.sub("", text)
    return text


def is_page_line(line: str) -> bool:
    """Whether a cleaned line is page furniture."""
    return len(line) < 200 and bool(_PAGE_HINT.search(line)) and bool(_PAGE_LINE.fullmatch(line.strip()))


def without_page_number(line: str) -> str:
    """What a page line says besides its number: a running header or footer, which may hold content."""
    return _PAGE_NUMBER.sub(" ", line)


def may_be_page_line(line: str) -> bool:
    """Whether a cleaned line could be a page number, and could as well be content."""
    return len(line) < 100 and bool(_DOUBTFUL_PAGE_LINE.fullmatch(line))


def without_furniture(text: str) -> str:
    """A cleaned, lower-case text without its link targets and page numbers."""
    if "](" in text or ">`" in text:
        text = LINK_TARGET.sub(" ", text)
    if "\n" in text and ("page" in text or "\n-" in text or "seite" in text or "gina" in text or "页" in text):
        text = "\n".join(line for line in text.split("\n") if not is_page_line(line))
    return text
