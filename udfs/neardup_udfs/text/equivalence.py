"""Whether the two sides of a change are one thing written two ways: by a markup's rules, or by a language's."""

import re

from rapidfuzz.distance import OSA

from neardup_udfs.text import language, marks, places, spelling
from neardup_udfs.text.alignment import Text
from neardup_udfs.text.changes import Change
from neardup_udfs.text.places import Side
from neardup_udfs.text.words import WORD_KINDS

_LONGEST_SPELLINGS = 60
_SPELLINGS = ("words", "number spelling", "date spelling")
_WORD = re.compile(r"[^\W\d_]+")
_DIGIT = re.compile(r"\d")


def _is_around_heading(own: Side, other: Side) -> bool:
    """Whether a mark of emphasis is at an end of a line that the other side marks as a heading, so is bold anyway."""
    text, (start, end) = own.text.text, own.span
    if not text[text.rfind("\n", 0, start) + 1 : start].strip("# \f"):
        at = other.text.next_visible(other.span[1])
    elif text[end : end + 1] in "\r\n":
        at = len(other.text.text[: other.span[0]].rstrip()) - 1
    else:
        return False
    heading = other.text.text[slice(*other.text.heading_at(at))]
    return any(heading == marked for _, marked in other.text.outline)


def _marks_title(own: Side, other: Side) -> bool:
    """An opening line that stands alone is the title, with a mark or without."""
    if other.written or not (other.text.headings and other.text.headings[0][0] == other.text.lines[0].start):
        return False
    first = own.text.lines[0]
    is_title_mark = own.span[0] == (first.start if own.written.startswith("#") else own.text.next_visible(first.end))
    return is_title_mark and other.text.lines[0].text not in (text for _, text in other.text.outline)


def of_marks(change: Change, a: Text, b: Text) -> bool:
    """Whether the other side says what a mark says: by another mark, or by how its line stands."""
    own, other = Side(a, change.a_span), Side(b, change.b_span)
    if not own.written:
        own, other = other, own
    if change.goes_with_words or change.kind == "link mark":
        return True
    if change.kind == "heading mark":
        return _marks_title(own, other) or places.heading_shift(a, b) == 0
    if other.written:
        return marks.are_equivalent(change.kind, own.written, other.written)
    if change.kind == "quote mark":
        return len({text.standing(text.next_visible(span[1])).quotes for text, span in (own, other)}) == 1
    return change.kind == "emphasis" and _is_around_heading(own, other)


def may_be_one_figure(kind: str, a_text: str, b_text: str) -> bool:
    """Whether both sides are short and have digits."""
    is_short = kind in _SPELLINGS and len(a_text) + len(b_text) <= _LONGEST_SPELLINGS
    return is_short and bool(_DIGIT.search(a_text) and _DIGIT.search(b_text))


def of_figures(change: Change, a_text: str, b_text: str, code: str | None) -> str | None:
    """`number spelling` or `date spelling`, if the two sides are one value in a language."""
    sides = (change.a_tokens, change.b_tokens)
    value = language.value(a_text, code)
    # A dash that is a token of its own is no minus sign.
    if value and value == language.value(b_text, code) and all(side[0].kind in WORD_KINDS for side in sides):
        return f"{value[0]} spelling"
    is_list_number = any(side[0].role for side in sides)
    is_same = change.kind != "words" and (is_list_number or spelling.plain(a_text) == spelling.plain(b_text))
    return change.kind if is_same else None


def may_be_one_word(kind: str, a_text: str, b_text: str) -> bool:
    """Whether two sides' letters differ by a keystroke at most. No other pair is worth loading a dictionary for."""
    if kind != "words" or len(a_text) + len(b_text) > _LONGEST_SPELLINGS:
        return False
    a_letters, b_letters = ("".join(_WORD.findall(text.lower())) for text in (a_text, b_text))
    return bool(a_letters and b_letters) and OSA.distance(a_letters, b_letters, score_cutoff=1) <= 1


def known_words(text: str, code: str | None) -> list[str] | None:
    """The words of a text that a language's dictionary has, if it has a dictionary."""
    known = language.dictionary(code)
    return None if known is None else [word for word in dict.fromkeys(_WORD.findall(text.lower())) if word in known]
