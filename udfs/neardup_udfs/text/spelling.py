"""What a word, figure or address is apart from how it is spelt. Equal values line up; SQL says if that is harmless."""

import html
import re
import unicodedata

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
    "not", "no", "never", "none", "nor", "neither", "without", "nothing", "nobody", "nowhere", "non", "cannot",
    "nicht", "kein", "keine", "keinen", "keiner", "nie", "niemals", "ohne", "pas", "jamais", "aucun", "aucune", "sans",
    "nunca", "não", "niet", "geen", "не", "нет", "без", "لا", "لم", "لن", "ليس",
    "不", "没", "未", "无", "勿",
])
# fmt: on
_WORD = re.compile(r"[不没未无勿]|[^\W\d_不没未无勿]+(?:['’]t\b)?", re.I)
_LETTERS_ONLY = bytes(code if chr(code).isalpha() else 32 for code in range(256))
FIGURE_WORDS = {
    **{word: str(value) for value, word in enumerate(_COUNTING)},
    **{word: str(20 + 10 * index) for index, word in enumerate(_TENS)},
    **{word: word for word in [*MONTHS, *_WEEKDAYS, "hundred", "thousand", "million", "billion"] if word != "may"},
    **{day + "s": day for day in _WEEKDAYS},
}
_UNIT_SPELLINGS = """second sec, minute min, hour hr, day, week, month, year, kb kilobyte, mb megabyte, gb gigabyte,
    tb terabyte, mg milligram, g gram, kg kilogram, mm, cm, km, mile, % percent, $ dollar, € euro"""
UNITS = {name: names.split()[0] for names in _UNIT_SPELLINGS.split(",") for name in names.split()}

# The joiners U+200C and U+200D are not among these: they spell words in Persian and in the scripts of India.
INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff\ufe0f\u0640"
# Of Unicode's compatibility forms, only ligatures, Arabic letter forms and other widths mean nothing of their own.
_FORMS = [0xB5, 0x132, 0x133, 0x2026, *range(0xFB00, 0xFB07), *range(0xFB50, 0xFDF0), *range(0xFE70, 0xFEFD)]
_FORMS += range(0xFF01, 0xFFE7)
TYPOGRAPHY = str.maketrans(
    {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in _FORMS}
    | {chr(code): str(int(chr(code))) for code in range(0x660, 0x1820) if chr(code).isdecimal()}
    | dict.fromkeys("‘’‚‛ʼ׳", "'")
    | dict.fromkeys("“”„«»״", '"')
    | dict.fromkeys("‐‑‒–—―−־", "-")
    | dict.fromkeys(INVISIBLE, "")
    | dict(zip("。、،؛؟٪٫٬۔〜", ".,,;?%.,.~", strict=True))
    # These are one letter in some languages only, which the excuse `typography` lists.
    | dict(zip("كيşţŞŢ", "کیșțȘȚ", strict=True))
    | {"≤": "<=", "≥": ">=", "≠": "!=", "→": "->", "±": "+/-"}
)
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_PARAMETER = r"(?:utm_\w+|gclid|fbclid|msclkid|mc_[ce]id|igshid|_ga)=[\w.%+~,/:-]*(?<![.,:])"
TRACKING = re.compile(rf"&{_PARAMETER}|(?<=\?)(?:{_PARAMETER}&?)+")
# A link within a site leads to the same page whichever markup that page is written or served in.
_PAGE_SUFFIX = re.compile(r"(?:\.(?:mdx?|html?|rst|adoc)|/)(?=#|$)")


def plain(written: str) -> str:
    """With one form for each quote, dash, ligature and entity."""
    if "&" in written and written.endswith((";", ";t", ";T")):
        written = html.unescape(written)
    return written if written.isascii() else unicodedata.normalize("NFC", written.translate(TYPOGRAPHY))


def negations(text: str) -> list[str]:
    """The words of a text that negate, as written."""
    # Plain text is split several times sooner than a pattern finds its words.
    is_plain = text.isascii() and "'" not in text
    words = text.encode().translate(_LETTERS_ONLY).decode().split() if is_plain else _WORD.findall(text)
    if _NEGATIONS.isdisjoint(map(str.lower, words)) and "'" not in text and "’" not in text:
        return []
    return [word for word in words if word.lower() in _NEGATIONS or word[-2:-1] in ("'", "’")]


def number(written: str) -> str:
    """Without thousands separators, and with a zero before a leading point."""
    digits = plain(written)
    return digits.replace(",", "") if _THOUSANDS.fullmatch(digits) else re.sub(r"^(-?)\.", r"\g<1>0.", digits)


def date(written: str) -> str:
    """Year, month and day, as far as they are given. A date that reads two ways, or is none, stays as it is."""
    parts = [int(part) for part in re.findall(r"\d+", written)]
    if name := re.search(r"(?<![a-z\d])(?!of)[a-z]{3}", written.lower()):
        month = [each[:3] for each in MONTHS].index(name[0]) + 1
        return "-".join(f"{part:02}" for part in [*parts[1:], month, parts[0]])
    first, second, third = parts
    if first > 31:
        return f"{first}-{second:02}-{third:02}"
    if (max(first, second) <= 12 and first != second) or min(first, second) > 12:
        return written
    return f"{third}-{min(first, second):02}-{max(first, second):02}"


def address(written: str) -> str:
    """Without tracking parameters and the slash after a bare host, and within a site without the page's suffix."""
    bare = TRACKING.sub("", written.replace("&amp;", "&")).replace("?#", "#").rstrip("?&")
    if "://" in bare:
        return bare.removesuffix("/") if bare.count("/") == 3 else bare
    return _PAGE_SUFFIX.sub("", bare).removeprefix("./")
