"""Writes a list item's number as the page shows it."""

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5}
_ROMAN |= {"iv": 4, "i": 1}


def numeral(number: int, style: str) -> str:
    """`style` is as in HTML: a, A, i or I. Any other gives digits."""
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number)
    letters = _letters(number) if style in "aA" else _roman(number)
    return letters.upper() if style.isupper() else letters


def style_named(name: str) -> str:
    """The style for a name such as lowerLetter, upper-roman or alphaUcPeriod."""
    name = name.lower()
    style = "i" if "roman" in name else "a" if any(word in name for word in ("alpha", "letter", "latin")) else "1"
    return style.upper() if "upper" in name or "uc" in name else style


def _letters(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (_letters(before) if before else "") + chr(ord("a") + last)


def _roman(number: int) -> str:
    letters = ""
    for digit, value in _ROMAN.items():
        times, number = divmod(number, value)
        letters += digit * times
    return letters
