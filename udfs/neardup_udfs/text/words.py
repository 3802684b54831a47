"""Reads a line as the words that carry its meaning. Signs, units and symbols are words; punctuation is not."""

import re
from functools import lru_cache
from itertools import chain

import regex

from neardup_udfs.text import markup
from neardup_udfs.text.tokens import UNSPACED

# fmt: off
MONTHS = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
]
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_COUNTING = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_NEGATIONS = frozenset([
    "not", "no", "never", "none", "nor", "neither", "without", "nothing", "nobody", "nowhere", "non",
    "nicht", "kein", "keine", "keinen", "keiner", "nie", "niemals", "ohne", "pas", "jamais", "aucun", "aucune", "sans",
    "nunca", "não", "niet", "geen", "не", "нет", "без", "不", "没", "未", "无", "勿", "لا", "لم", "لن", "ليس",
])
# fmt: on
_FIGURE_WORDS = {
    **{word: str(value) for value, word in enumerate(_COUNTING)},
    **{word: str(20 + 10 * index) for index, word in enumerate(_TENS)},
    **{word: word for word in [*MONTHS, *_WEEKDAYS, "hundred", "thousand", "million", "billion"] if word != "may"},
    **{day + "s": day for day in _WEEKDAYS},
}
_CONTRACTED = {"cannot": "can", "can't": "can", "won't": "will", "shan't": "shall"}

_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
_TOKEN = regex.compile(
    rf"""(?xV1)
      (?P<address> (?:https?|HTTPS?)://[^\s<>"'`\]]*[^\s<>"'`\].,;:!?)*_&] | [\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+ )
    | (?P<contraction> \b(?:[Cc]annot|CANNOT|[A-Za-z]{{1,8}}(?:n't|N'T))\b )
    | (?P<date> (?:\d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.]\d{{4}}) (?!\.?\d) )
    | (?P<flag> (?<![^`"'(\[=]) --?[A-Za-z][\w-]* )
    | (?P<bracketed> \((?:\p{{Sc}}\d[\d,.]*|\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?)\) )
    | (?P<range_end> (?<=(?<!{_LETTER})\d+)-\d+(?:[.,:]\d+)* (?![\d_]|\p{{L}}+[\d_]) )
    | (?P<number> (?:(?<!{_LETTER}|[-%)])-(?:\p{{Sc}})?)? (?:(?<![\w.])\.)? \d+(?:[.,:]\d+)* (?![\d_]|\p{{L}}+[\d_]) )
    | (?P<word> (?:{_LETTER} | (?<={_LETTER})_+(?={_LETTER}) | (?<=\d)\.(?=\d))+ (?:(?<=\b[A-Za-z])\#)? | [{UNSPACED}] )
    | (?P<sign>
        != | !(?=[A-Za-z($])(?<!\w!) | && | [[\p{{S}}%‰/&@]--[`|\u2500-\u259f]]
        | (?<=\d)\*(?=\d) | ^\*$ | (?<!\*)\*(?=\.\w) | (?<=/)\*(?!\*)   # a product or a wildcard, and not emphasis
        | (?<![\w.])\.\.?(?=/)                                          # a relative path
        | (?<=^(?:[A-Z]{{1,3}}|\d+))-(?=[.,;]?$) | (?<=^\d+)['"]$       # a grade such as AA-, feet or inches
    )
    """
)
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
# Case tells these apart: a megabit from a megabyte, a milliwatt from a megawatt, `-r` from `-R`.
_CASE_MATTERS = re.compile(r"[KMGT]i?[bB](?:ps)?|[mM](?:Wh?|V|Hz|Pa|J)|mM|-[a-zA-Z]")
_RULER = re.compile(r"[\s=\-~^*+#|:_]{3,}|\s*(?:```|~~~)[\w+-]*\s*")
_LINE_MARKUP = re.compile(r"\s*(?:>(?![=>]|\s?[\d$€£¥])\s?)*(?:[*•▪◦►]\s)?")
# A link within a site leads to the same page whichever markup that page is written or served in.
_PAGE_SUFFIX = re.compile(r"(?:\.(?:mdx?|html?|rst)|/)(?=#|$)")
_EMPTY_CELL = re.compile(r"(?<=\|)\s*-?\s*(?=\|)")
_PUNCTUATION = '.,;:?()"`'
_SPACED_MINUS = re.compile(r"(?<=\S) - (?=\d)")
_LIST_NUMBER = re.compile(r"\s*(\d{1,3})(?:[.)]\s|\s*$)")


class Word(str):
    """A word in its normal spelling, which is what comparisons see."""

    __slots__ = ("figure", "follows_hyphen", "is_negation", "is_optional", "written")
    written: str
    figure: str | None
    follows_hyphen: bool
    is_negation: bool
    is_optional: bool

    def __new__(cls, normal: str, written: str, figure: str | None = None, *, is_optional: bool = False) -> "Word":
        """`figure` is the value of a number, date or identifier. An optional word is markup that a copy may lack."""
        word = super().__new__(cls, normal)
        word.written, word.figure, word.is_optional = written, figure, is_optional
        word.is_negation, word.follows_hyphen = normal in _NEGATIONS, False
        return word


def _date(written: str) -> str:
    first, second, third = (int(part) for part in re.split(r"[-/.]", written))
    if first > 31:
        return f"{first:04}-{second:02}-{third:02}"
    if max(first, second) <= 12 and first != second:
        return f"{first}/{second}/{third}"
    return f"{third:04}-{min(first, second):02}-{max(first, second):02}"


def _number(written: str) -> str:
    if _THOUSANDS.fullmatch(written):
        return written.replace(",", "")
    return re.sub(r"^(-?)\.", r"\g<1>0.", written)


def _address(written: str) -> str:
    return written.replace("?#", "#").rstrip("?&/")


_VALUES = {"address": _address, "date": _date, "number": _number}


@lru_cache(maxsize=200_000)
def _piece_words(piece: str) -> tuple[Word, ...]:
    """The words in a run of characters between spaces."""
    letters = piece.strip(_PUNCTUATION)
    if letters.isascii() and letters.isalpha() and letters.lower() != "cannot" and not _CASE_MATTERS.fullmatch(letters):
        normal = letters.lower()
        return (Word(normal, letters, _FIGURE_WORDS.get(normal)),)
    words: list[Word] = []
    for match in _TOKEN.finditer(piece):
        written, kind = match[0], match.lastgroup
        normal = written if _CASE_MATTERS.fullmatch(written) else written.casefold()
        if kind == "contraction":
            stem = _CONTRACTED.get(normal, normal[:-3])
            words += [Word(stem, stem), Word("not", "not")]
        elif kind == "sign":
            words.append(Word("and" if written == "&" else written, written))
        elif kind == "range_end":
            words.append(Word(f"-{_number(written[1:])}", written, _number(written[1:])))
        elif kind == "word":
            is_identifier = "_" in normal or any(character.isdigit() for character in normal)
            words.append(Word(normal, written, normal if is_identifier else _FIGURE_WORDS.get(normal)))
        else:
            value = _VALUES[kind](written) if kind in _VALUES else normal
            words.append(Word(value, written, value))
        words[-1].follows_hyphen = piece[match.start() - 1 : match.start()] == "-"
    return tuple(words)


def _plain_words(text: str) -> list[Word]:
    return list(chain.from_iterable(map(_piece_words, text.split())))


def line_words(line: str) -> list[Word]:
    """The words of one cleaned line."""
    if _RULER.fullmatch(line):
        return []
    if line.lstrip().startswith("|"):
        line = _EMPTY_CELL.sub(" ∅ ", line)
    words: list[Word] = []
    position = _LINE_MARKUP.match(line).end()  # type: ignore[union-attr]
    if number := _LIST_NUMBER.match(line, position):
        words.append(Word(number[1], number[1], number[1], is_optional=True))
        position = number.end()
    if " - " in line:
        line = line[:position] + _SPACED_MINUS.sub(" -", line[position:])
    if "](" in line or ">`" in line:
        for link in markup.LINK_TARGET.finditer(line, position):
            written = link[1] or link[2] or ""
            target = _address(written) if "://" in written else _PAGE_SUFFIX.sub("", written)
            words += [*_plain_words(line[position : link.start()]), Word(target, written, target, is_optional=True)]
            position = link.end()
    return words + _plain_words(line[position:])
