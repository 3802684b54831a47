"""A text's language, and what that language makes of a word, a number or a date. Its libraries load on first use."""

import datetime
import re
from functools import cache, lru_cache
from typing import Literal

import regex

from neardup_udfs.text import spelling

_SAMPLE_CHARACTERS = 20_000
_LEAST_PERCENT = 90
_NEAR, _LEAST_WORDS = 150, 4
_STOP = re.compile(r"(?<=[^\W\d])[.!?]\s|\n\s*\n")
# The detector refuses control characters, and figures tell it nothing.
_NOT_WORDS = regex.compile(r"[^\p{L}\p{M}'’]+")
# Spanish has a decimal comma in Spain and a decimal point in Mexico, and Arabic is divided likewise.
_DIVIDED = ("es", "ar")
_NUMBER = re.compile(r"-?(?!0\d)\d*(?:[., ']\d+)*")
_PLAIN_SPACE = re.compile(r"[ \n]")
_NUMERIC_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)|(\d\d?)([./])(\d\d?)\5((?:19|20)\d\d)")
_COUNTED_DATE = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_NAMED_DATE = re.compile(
    r"(?:(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)? (?:of |de )?(?P<month>[^\W\d]+)\.?"
    r"|(?P<month_first>[^\W\d]+)\.? (?P<day_last>\d\d?)(?:st|nd|rd|th)?)(?:,? (?:de )?(?P<year>[12]\d{3}))?"
)


@lru_cache(maxsize=256)
def detect(text: str) -> str | None:
    """The ISO 639 code of the language that nearly all of a text is in, if the detector is sure."""
    import pycld2

    is_reliable, _, found = pycld2.detect(_NOT_WORDS.sub(" ", text[:_SAMPLE_CHARACTERS]), isPlainText=True)
    _, code, percent, _ = found[0]
    return str(code).partition("-")[0] if is_reliable and percent >= _LEAST_PERCENT else None


def around(text: str, at: int) -> str | None:
    """The language of a text, unless the sentence at an offset looks like another."""
    import pycld2

    before, after = _STOP.split(text[max(0, at - _NEAR) : at])[-1], _STOP.split(text[at : at + _NEAR])[0]
    words = _NOT_WORDS.sub(" ", before + after)
    guess = pycld2.detect(words, isPlainText=True, bestEffort=True)[2][0][1].partition("-")[0]
    return detect(text) if guess in ("un", detect(text)) or len(words.split()) < _LEAST_WORDS else None


@cache
def dictionary(language: str | None) -> frozenset[str] | None:
    """A language's words in lower case, if there is a list of them."""
    from spellchecker import SpellChecker

    if language is None or language not in SpellChecker.languages():
        return None
    return frozenset(SpellChecker(language=language).word_frequency.keys())


@cache
def _locale(language: str | None) -> str | None:
    from babel import localedata

    return language if language and localedata.exists(language) else None


@cache
def _months(locale: str) -> dict[str, int]:
    from babel.dates import get_month_names

    widths: tuple[Literal["wide", "abbreviated"], ...] = ("wide", "abbreviated")
    contexts: tuple[Literal["format", "stand-alone"], ...] = ("format", "stand-alone")
    return {
        name.lower().rstrip("."): number
        for width in widths
        for context in contexts
        for number, name in get_month_names(width, context, locale).items()
    } | ({"sept": 9} if locale == "en" else {})


def _number(written: str, locale: str | None) -> str | None:
    from babel.numbers import NumberFormatError, get_decimal_symbol, get_group_symbol, parse_decimal

    if locale is None or locale in _DIVIDED:
        return None
    group = get_group_symbol(locale)
    written = written.replace(" ", group) if group.isspace() else written
    # Even when it is strict, the parser takes a point for a decimal mark in any language.
    if not set(written) <= {*"-0123456789", group, get_decimal_symbol(locale)}:
        return None
    try:
        return str(parse_decimal(written, locale, strict=True))
    except NumberFormatError:
        return None


def _day_comes_first(locale: str | None) -> bool:
    from babel.dates import get_date_format

    # English is written both ways, and so is Spanish in the United States.
    return locale not in (None, "en", *_DIVIDED) and get_date_format("short", locale).pattern.startswith("d")


def _date(written: str, locale: str | None) -> tuple[int, ...] | None:
    """Year, month and day. A date without its year has the year 4, which is a leap year."""
    if found := _COUNTED_DATE.fullmatch(written):
        return tuple(map(int, found.groups()))
    if found := _NAMED_DATE.fullmatch(written):
        name = found["month"] or found["month_first"]
        # In English, march and may are verbs.
        names = _months(locale or "en") if name[0].isupper() or locale not in (None, "en") else {}
        month = names.get(name.lower(), 0)
        return int(found["year"] or 4), month, int(found["day"] or found["day_last"])
    if not (found := _NUMERIC_DATE.fullmatch(written)):
        return None
    if found[1]:
        return int(found[1]), int(found[2]), int(found[3])
    first, second, year = int(found[4]), int(found[6]), int(found[7])
    if first > 12 or first == second or _day_comes_first(locale):
        return year, second, first
    return (year, first, second) if second > 12 and found[5] == "/" else None


def value(written: str, language: str | None) -> tuple[str, str] | None:
    """Whether it is a `date` or a `number`, and its value, where the language leaves only one reading."""
    text, locale = " ".join(spelling.plain(written).split()), _locale(language)
    if date := _date(text, locale):
        try:
            return "date", datetime.date(*date).isoformat().removeprefix("0004-")
        except ValueError:
            return None
    # Only a space that does not break can group digits. An ordinary one may part two numbers.
    number = _number(text, locale) if _NUMBER.fullmatch(text) and not _PLAIN_SPACE.search(written) else None
    return ("number", number) if number else None
