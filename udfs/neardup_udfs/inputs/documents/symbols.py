"""Reads characters of symbol fonts, whose codes are not Unicode."""

from neardup_udfs.inputs.documents import fingerprints

_GREEK = dict(zip(b"abcdefghiklmnopqrstuwxyz", "αβχδεφγηικλμνοπθρστυωξψζ", strict=True))
_KNOWN = {
    "symbol": {code: chr(code) for code in b" !#%&()+,./0123456789:;<=>?[]_{|}"}
    | _GREEK
    | {code - 0x20: letter.upper() for code, letter in _GREEK.items()}
    | {0x2D: "−", 0xA3: "≤", 0xAE: "→", 0xB0: "°", 0xB1: "±", 0xB3: "≥", 0xB4: "×", 0xB7: "•", 0xB9: "≠", 0xBB: "≈"},
    "wingdings": {0x20: " ", 0x6C: "•", 0x6F: "☐", 0xA7: "•", 0xA8: "☐", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"},
    "wingdings 2": {0x20: " ", 0x4F: "✗", 0x50: "✓", 0x52: "☑", 0x54: "☒", 0xA3: "☐"},
    "wingdings 3": {0x20: " "},
    "webdings": {0x20: " ", 0x61: "✓", 0x72: "✗"},
}


def in_font(text: str, font: str) -> str:
    """The text as that font shows it."""
    known = _KNOWN.get(font.lower())
    if known is None or fingerprints.FINGERPRINT.search(text):
        return text
    # Symbol fonts repeat their codes in the private area, from U+F000.
    codes = (ord(character) - 0xF000 if "\uf000" <= character <= "\uf0ff" else ord(character) for character in text)
    return "".join(
        known.get(code)
        or (chr(code) if code > 0xFF else fingerprints.unread(fingerprints.of_values(font.lower(), code), "symbol"))
        for code in codes
    )


def bullet(sign: str, font: str) -> str:
    """A list's marker: a hyphen, and the sign too where it is a tick, a cross or a box."""
    sign = in_font(sign, font)
    return f"- {sign}" if sign and sign in "☐☑☒✓✔✗✘✅❌" else "-"
