"""How two values of one field or column are related, going by their spelling alone."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

import regex

from neardup_udfs.common.fields import DOI_PREFIX

Relation = Literal["equal", "abbreviated", "qualified", "different"]

# A sign, a decimal mark and a symbol are part of a value. Other punctuation only parts its words.
_WORD = regex.compile(
    r"(?<![\w)\]])-?\d+(?:[.,]\d+)+|(?<![\w)\]])-\d+|[\p{L}\p{M}\p{N}]+(?:(?<!\w{4})-(?!\S))?|[\p{S}#%*/&@\\]|!(?==)"
)
_ACCENTS = regex.compile(r"(?<=\p{Latin})[\u0300-\u036f]+")
_RANGE = re.compile(r"\b(\d{2,})-+(\d+)\b")
_WHOLE_NUMBER = re.compile(r"(?<=\d)\.0{1,2}$")
_SYMBOL = regex.compile(
    r"(?<!\p{L})\p{Ll}\p{Lu}\b|(?<=\d ?)(?!(?i:of|in|on|to|or|at|by|a)\b)\p{L}\p{L}?\b|^\p{L}\p{L}?$"
)
_ROMAN = re.compile("[ivx]+")
_QUALIFIER = re.compile(r"[.:] | [(\[]")
# What an abbreviated name leaves out.
_LINKS = frozenset(["and", "of", "the", "for", "in", "on", "de"])
_MOST_WORDS = 400


class Spelling(NamedTuple):
    """A value as words."""

    words: tuple[str, ...]
    stopped: frozenset[str]
    """Those that end in a full stop."""
    symbols: frozenset[str]
    """Those in which case matters, as in mW, a unit after its figure, or a value that is only Co or CO."""


def folded(value: str) -> str:
    """Without case, accents and what leads into a DOI, and with a range such as 106-11 in full."""
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", value))).casefold()
    plain = DOI_PREFIX.sub("", plain).replace("–", "-").replace("−", "-").replace(" & ", " and ")
    return _RANGE.sub(lambda found: f"{found[1]}-{found[1][: -len(found[2])]}{found[2]}", plain)


@lru_cache(maxsize=50_000)
def spelling_of(value: str) -> Spelling:
    """Read a value. One that has no words is its own word."""
    text = _WHOLE_NUMBER.sub("", folded(value))
    found = list(_WORD.finditer(text))
    stopped = frozenset(word[0] for word in found if text.startswith(".", word.end()))
    return Spelling(tuple(word[0] for word in found) or (text.strip(),), stopped, frozenset(_SYMBOL.findall(value)))


def _abbreviates(a: Spelling, b: Spelling) -> bool:
    """Word for word, as `J Surg Res` or `Smith, J.` do. One short word without a stop is another word."""
    a_words, b_words = ([word for word in side.words if word not in _LINKS] for side in (a, b))
    if len(a_words) != len(b_words) or len(a_words) < 2:
        return False
    evidence = 0
    for words in zip(a_words, b_words, strict=True):
        short, long = sorted(words, key=len)
        if short != long:
            if not long.startswith(short) or not long.isalpha() or len(long) < len(short) + 2 or _ROMAN.fullmatch(long):
                return False
            evidence += 2 if short in a.stopped | b.stopped else 1
    if not evidence:  # Only links differ: one side may leave them out, but not have others.
        return {*a.words} <= {*b.words} or {*b.words} <= {*a.words}
    return evidence >= 2


def relation(a: str, b: str) -> Relation:
    """`qualified` is one value with a remark after it, as in `Obesity (Silver Spring)`."""
    a_spelling, b_spelling = spelling_of(a), spelling_of(b)
    if a_spelling.words == b_spelling.words:
        return "equal" if a_spelling.symbols == b_spelling.symbols else "different"
    initials = {next((word for word in side.words if word not in _LINKS), "")[:1] for side in (a_spelling, b_spelling)}
    if len(initials) > 1 or max(len(a_spelling.words), len(b_spelling.words)) > _MOST_WORDS:
        return "different"
    if _abbreviates(a_spelling, b_spelling):
        return "abbreviated"
    short, long = sorted((a, b), key=len)
    own = spelling_of(short)
    for mark in _QUALIFIER.finditer(long, len(short) // 2, 4 * len(short)):
        start = spelling_of(long[: mark.start()])
        if start.words == own.words or _abbreviates(start, own):
            return "qualified"
    return "different"
