"""Keeps a spreadsheet from running a cell as a formula, reversibly.

The guard is a leading apostrophe. Some spreadsheets save it and some drop it, so a text with a leading apostrophe of
its own gets a space after the guard: otherwise `'=1` could be either a guarded `=1` or itself without its guard.
"""

import re

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_OWN_APOSTROPHE = re.compile(r" *'")
_SPACED_GUARD = re.compile(r"'? (?= *')")


def guard(text: str) -> str:
    if _OWN_APOSTROPHE.match(text):
        return "' " + text
    return "'" + text if _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    if spaced := _SPACED_GUARD.match(cell):
        return cell[spaced.end() :]
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
