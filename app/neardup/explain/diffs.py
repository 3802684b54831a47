"""Word differences of two texts, shortened for reading."""

from typing import TypedDict

from neardup.word_marks import Segments, mark

_CONTEXT = 200

# A piece of text and what it is: "same", "changed", or "gap" for a note in place of text that is left out.
Pieces = list[tuple[str, str]]


class Diff(TypedDict):
    a: Pieces
    b: Pieces


def word_diff(a: str, b: str, limit: int) -> Diff:
    """Compares at most `limit` characters of each text. Long stretches that both share are left out."""
    # Of texts that are too long, the part worth showing starts where they first differ.
    start = max(0, _shared_start(a, b) - _CONTEXT) if max(len(a), len(b)) > limit else 0
    a_side, b_side = mark(a[start : start + limit], b[start : start + limit])
    return {"a": _pieces(a_side, start, len(a) - start - limit), "b": _pieces(b_side, start, len(b) - start - limit)}


def _shared_start(a: str, b: str) -> int:
    low, high = 0, min(len(a), len(b))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if a[low:middle] == b[low:middle] else (low, middle - 1)
    return low


def _pieces(segments: Segments, skipped: int, cut: int) -> Pieces:
    pieces = [_gap(skipped, "shared characters")] if skipped else []
    for text, is_changed in segments:
        if is_changed or len(text) < 3 * _CONTEXT:
            pieces.append((text, "changed" if is_changed else "same"))
        else:
            hidden = _gap(len(text) - 2 * _CONTEXT, "shared characters")
            pieces += [(text[:_CONTEXT], "same"), hidden, (text[-_CONTEXT:], "same")]
    return [*pieces, _gap(cut, "more characters, not compared here")] if cut > 0 else pieces


def _gap(count: int, what: str) -> tuple[str, str]:
    return f"… {count:,} {what} …", "gap"
