"""Finds the marks that pick something from among its like, as a bold answer does in a quiz, or a star on a menu."""

import re
from bisect import bisect_right
from functools import lru_cache

from neardup_udfs.text import language
from neardup_udfs.text.layout import Layout

_OR = r"(?:\b(?:or|oder|ou|o|или|lub|veya|eller)\b|/|或者?|または)"
_AFTER_OR = re.compile(rf"(?<![*_>]) {_OR} \Z|(?<![*_>])(?:或者?|または)\Z")
_BEFORE_OR = re.compile(rf",? ?{_OR} ?(?![ *_<])")
# How each language names bold type, italics and a star.
_MARK_NAMES = {
    "en": r"bold|italic|highlighted|asterisk|starred|a star\b",
    "de": r"fett(?:gedruckt|druck|\b)|kursiv|hervorgehoben|sternchen",
    "fr": "en gras|surligné|italique|astérisque|étoile",
    "es": "negri(?:t[ao]|lla)|cursiva|resaltad|asterisco",
    "pt": "negrito|destacad|itálico|asterisco",
    "it": "grassetto|neretto|evidenziat|corsivo|stellina",
    "nl": r"vet\b|(?:vet|dik)gedrukt|cursi[ve]|sterretje",
    "pl": "pogrubi|wytłuszcz|tłustym|kursyw|gwiazdk",
    "ru": "(?:полу)?жирн|курсив|зв[её]здочк",
    "zh": "[粗斜黑][体體]|加粗|星[号號]",
    "ja": "太字|星印|アスタリスク",
}
_NAMES_A_MARK = re.compile(f"(?<![a-zа-я])(?:{'|'.join(_MARK_NAMES.values())})", re.I)
_OPENS_ITEM = re.compile(r"[ \t>]*(?:[-*+•]|\(?\w{1,3}[.)]) +(?:\w[.)] +)?")
_MARKED = re.compile(r"[*_]|<(?:b|i|em|strong)>")
_CELL_BORDER = re.compile(r"[|\t]")
_ENTRY = re.compile(r"\w(?:.{0,58}[^.!?:;,。：])?")
_NEAR = 20


@lru_cache(maxsize=2)
def _names_a_mark(text: Layout) -> bool:
    return bool(_NAMES_A_MARK.search(text.text))


def _has_a_key(text: Layout) -> bool:
    """Whether it may say what a mark means, as in "allergens are in bold". In a language that is not listed, it may."""
    return _names_a_mark(text) or language.detect(text.text) not in (None, *_MARK_NAMES)


def is_marked(layout: Layout, at: int) -> bool:
    """Whether the mark of emphasis at an offset is around an alternative, an item or a cell whose like are plain."""
    if at not in layout.phrases:
        return False
    text, (start, end) = layout.text, layout.phrases[at]
    if _has_a_key(layout) or _BEFORE_OR.match(text, end) or _AFTER_OR.search(text, max(0, start - _NEAR), start):
        return True
    line_start = text.rfind("\n", 0, start) + 1
    before, after = text[line_start:start], text[end : line_end if (line_end := text.find("\n", end)) >= 0 else None]
    if _OPENS_ITEM.fullmatch(before) and not after.strip(" \r.,;"):
        return any(
            not _MARKED.match(line.text, item.end()) for line in layout.lines if (item := _OPENS_ITEM.match(line.text))
        )
    *cells_before, own_before = _CELL_BORDER.split(before)
    own_after, *cells_after = _CELL_BORDER.split(after)
    others = [cell.strip() for cell in (*cells_before, *cells_after)]
    return not (own_before + own_after).strip() and any(cell and not _MARKED.match(cell) for cell in others)


def is_starred(layout: Layout, at: int) -> bool:
    """Whether the bullet at an offset is a star that the text names, or is on a lone entry among plain ones."""
    if layout.text[at] == "*" and _names_a_mark(layout):
        return True
    lines = layout.lines
    index = bisect_right(lines, at, key=lambda line: line.start) - 1
    own = lines[index]
    beside = [lines[each] for each in (index - 1, index + 1) if 0 <= each < len(lines)]
    return (
        bool(_ENTRY.fullmatch(own.text[1:].lstrip()))
        and not any(layout.standing(line.start).is_item for line in beside)
        and any(line.indent == own.indent and _ENTRY.fullmatch(line.text) for line in beside)
    )
