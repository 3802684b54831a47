"""Wording shared by notices and errors."""

from collections.abc import Sequence

EMPTY = "with no text"


class UnreadableError(Exception):
    """A document to skip. The reason completes "Skipped 2 files ..."."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int = 10) -> str:
    shown = ", ".join(names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def quoted(value: object) -> str:
    """A value on one short line."""
    text = str(value)
    return repr(text if len(text) <= 80 else text[:77] + "...")


def cause(error: BaseException) -> str:
    """A library's own account of a failure, on one short line."""
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return " ".join(text.split())[:120].rstrip(".")
