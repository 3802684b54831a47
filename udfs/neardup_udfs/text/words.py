"""Cuts a text into tokens: words, figures, signs and marks. Every visible character is in exactly one."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

from neardup_udfs.text import spelling
from neardup_udfs.text.layout import Layout
from neardup_udfs.text.tokens import UNSPACED

_RAISED, _LOWERED = "⁰¹²³⁴-⁹⁺⁻ⁿⁱ", "₀-₋"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{Nd}}{spelling.INVISIBLE}\u200c\u200d]--[{UNSPACED}\uff66-\uff9dⁿⁱ]]"
_MONTH = "(?:{}|Sept)\\b\\.?".format("|".join(f"{name[:3].title()}(?:{name[3:]})?" for name in spelling.MONTHS))
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b(?![.,:]\d)"
_APOSTROPHE = r"(?:['’]|&(?:\#0?39|\#x27|\#8217|apos|rsquo);)"
_YEAR = r"(?:,?\s+[12]\d{3}\b)"
_TOKEN = regex.compile(
    rf"""(?xV1) [ \n]*+ \K (?:
    # Most tokens are plain words and signs, which these two find several times sooner.
      (?P<word> (?:[a-z] | (?!{_MONTH})[A-Z]) [A-Za-z]*+ (?=[ \n,.;()\]`"*=/-]|\Z) )
    | [,;:)\[\]`*"=/\#|{{}}] | \.(?=\s)
    | (?P<address> (?:https?|HTTPS?)://[^\s<>"'`\]|]*[^\s<>"'`\]|.,;:!?)*_&] )
    | (?P<date>
        (?:\d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.]\d{{4}}) (?!\.?\d)
        | {_DAY}\s+(?:of\s+)?{_MONTH}(?:{_YEAR}|(?<!\.)) | {_MONTH}\s+{_DAY}{_YEAR}?
    )
    | (?P<number> (?:(?<!{_LETTER}|[-%)])[-−])? (?:(?<![\w.])\.)? \d+(?:[.,:٫٬]\d+)*
        (?![\d_]|[\p{{L}}--[{UNSPACED}]]+[\d_]) )
    | (?P<word>
        (?:{_LETTER}+ | (?<={_LETTER})_+(?={_LETTER}) | (?<=\d)\.(?=\d) | (?<=[nN]){_APOSTROPHE}(?=[tT]\b))+
        | [{UNSPACED}][\u3099\u309a]? | [\uff66-\uff9d][\uff9e\uff9f]?
    )
    | (?P<raised> [{_RAISED}]+ | \^\{{[^{{}}\n]{{1,40}}\}} | <sup>[^<>\n]{{1,40}}</sup>
        # Plain text's way, as in Ca(2+).
        | (?<=[\p{{L}}\d])\((?:[-+]?\d{{0,3}}[-+]?|(?=\w{{0,8}}(?:\d|\p{{Lu}}{{2}}))\w{{1,9}})(?<!\()\)
        | \([-+]/[-+]\)
    )
    | (?P<lowered> [{_LOWERED}]+ | _\{{[^{{}}\n]{{1,40}}\}} | <sub>[^<>\n]{{1,40}}</sub> | <inf>[^<>\n]{{1,40}}</inf> )
    | (?P<dash> (?<=\s)---?(?=\s) | (?<=\p{{L}})---?(?=\p{{L}}) )
    | &\#?\w{{1,8}}; | [<>!]= | -> | \+/- | \.\.\. | ~~ | \S | \t )
    """
)
_SCRIPT_MARKS = regex.compile(r"^(?:[\^_]\{|<\w+>|\()|(?:\}|</\w+>|\))$")
_PUNCTUATION = frozenset([*".,;:!?()[]'\"-", "..."])
WORD_KINDS = frozenset(["word", "number", "date", "address", "raised", "lowered"])


class Token(NamedTuple):
    """`key` is what it lines up by, `figure` its value if it is one, and `role` an index into `layout.ROLES`."""

    start: int
    end: int
    role: int
    text: str
    key: str
    kind: str
    figure: str | None


@lru_cache(maxsize=200_000)
def _described(text: str, kind: str | None) -> tuple[str, str, str, str | None]:
    if kind in ("address", "date", "number"):
        value = getattr(spelling, kind)(text)
        return text, value, kind, value
    if kind in ("raised", "lowered"):
        value = f"{kind} {spelling.plain(unicodedata.normalize('NFKC', _SCRIPT_MARKS.sub('', text)))}"
        return text, value, kind, value
    key = "-" if kind == "dash" else spelling.plain(text)
    if kind == "word":
        key = key.casefold()
        is_identifier = "_" in key or any(map(str.isdigit, key))
        return text, key, kind, key if is_identifier else spelling.FIGURE_WORDS.get(key)
    return text, key, "punctuation" if key in _PUNCTUATION else "symbol", None


def tokenise(layout: Layout, start: int, end: int) -> list[Token]:
    """The tokens of a stretch of a text."""
    text, roles, atoms = layout.text, layout.roles, layout.atoms
    tokens: list[Token] = []
    while start < end:
        for found in _TOKEN.finditer(text, start, end, concurrent=False):
            first, last = found.span()
            if atom := atoms.get(first):
                start = min(atom.end, end)
                tokens.append(Token(first, start, roles[first], text[first:start], atom.key, "mark", None))
                break
            if roles[last - 1] != roles[first]:
                # A token never runs on into a mark, or out of one.
                start = next(at for at in range(first, last) if roles[at] != roles[first])
                tokens += tokenise(layout, first, start)
                break
            if (written := text[first:last]) != "\t":
                # A named tuple's own constructor takes as long as all the rest.
                tokens.append(tuple.__new__(Token, (first, last, roles[first], *_described(written, found.lastgroup))))
        else:
            break
    return tokens
