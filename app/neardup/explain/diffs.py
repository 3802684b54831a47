"""Word differences of two texts, shortened for reading. Whole texts are compared, and only then is anything cut."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any, TypedDict

from neardup.word_marks import Stretch, align, align_spacing
from neardup_udfs.common import fields

_CONTEXT = 160
_SPACE = re.compile(r"\s")

# A piece of text and what it is: "same", "changed", "field" for the name of a record's field, or "gap" for a note in
# place of text that is left out.
Pieces = list[tuple[str, str]]


class Diff(TypedDict):
    a: Pieces
    b: Pieces


class Block(Diff):
    is_folded: bool


def has_same_words(a: str, b: str) -> bool:
    return "".join(a.split()) == "".join(b.split())


def blocks(a: str, b: str) -> list[Block]:
    """Both texts in full, side by side. Two records are compared field by field, each starting a block.

    Where no word differs, the spacing that does is marked.
    """
    aligner = align_spacing if has_same_words(a, b) else align
    a_fields, b_fields = _numbered_fields(a), _numbered_fields(b)
    if ("", 1) in a_fields | b_fields:
        return _text_blocks(aligner(a, b))
    found: list[Block] = []
    for key in a_fields | b_fields:
        first, *rest = _text_blocks(aligner(a_fields.get(key, ""), b_fields.get(key, ""))) or [
            Block(a=[], b=[], is_folded=False)
        ]
        name = (key[0], "field")
        found += [Block(a=[name, *first["a"]], b=[name, *first["b"]], is_folded=False), *rest]
    return found


def _numbered_fields(text: str) -> dict[tuple[str, int], str]:
    """A speaker in a chat has a first turn, a second and so on."""
    seen: Counter[str] = Counter()
    numbered = {}
    for name, value in fields.split(text):
        seen[name] += 1
        numbered[name, seen[name]] = value
    return numbered


def _text_blocks(stretches: list[Stretch]) -> list[Block]:
    """Differences with some words around them, and folded shared text between."""
    found = [Block(a=[], b=[], is_folded=False)]
    for number, stretch in enumerate(stretches):
        if stretch.is_changed or min(len(stretch.a), len(stretch.b)) < 3 * _CONTEXT:
            _extend(found[-1], stretch.a, stretch.b, "changed" if stretch.is_changed else "same")
            continue
        ends = number > 0 or len(stretches) == 1, number < len(stretches) - 1
        heads, middles, tails = zip(_thirds(stretch.a, *ends), _thirds(stretch.b, *ends), strict=True)
        _extend(found[-1], heads[0], heads[1], "same")
        found.append(Block(a=[(middles[0], "same")], b=[(middles[1], "same")], is_folded=True))
        found.append(Block(a=[], b=[], is_folded=False))
        _extend(found[-1], tails[0], tails[1], "same")
    return [block for block in found if block["is_folded"] or any(text for text, _ in block["a"] + block["b"])]


def in_context(example: Mapping[str, Any]) -> Block:
    """An example of a cause, each side between its own words."""
    a, b = (
        [(around["before"], "same"), (text, "changed"), (around["after"], "same")]
        for text, around in ((example[f"{side}_text"], example[f"{side}_around"]) for side in "ab")
    )
    return Block(a=a, b=b, is_folded=False)


def word_diff(a: str, b: str, limit: int) -> Diff:
    """About `limit` characters of each side. Both stop at the same difference, and say how many follow."""
    rows: list[tuple[str, str, str]] = []
    for block in blocks(a, b):
        for (a_text, kind), (b_text, _) in zip(block["a"], block["b"], strict=True):
            note = f"… {len(a_text):,} shared characters …"
            rows.append((note, note, "gap") if block["is_folded"] else (a_text, b_text, kind))

    diff, room = Diff(a=[], b=[]), limit
    for number, (a_text, b_text, kind) in enumerate(rows):
        if room <= 0:
            left = sum(kind == "changed" for *_, kind in rows[number:])
            note = f"… {left:,} more difference{'s' * (left > 1)} …" if left else "… the rest is shared …"
            _extend(diff, note, note, "gap")
            break
        for pieces, text in ((diff["a"], a_text), (diff["b"], b_text)):
            shown = text[: max(room, _CONTEXT)] if kind == "changed" else text
            pieces.append((shown, kind))
            if shown != text:
                pieces.append((f"… {len(text) - len(shown):,} more characters that differ …", "gap"))
        room -= max(len(a_text), len(b_text))
    return Diff(a=[piece for piece in diff["a"] if piece[0]], b=[piece for piece in diff["b"] if piece[0]])


def _extend(diff: Diff, a_text: str, b_text: str, kind: str) -> None:
    diff["a"].append((a_text, kind))
    diff["b"].append((b_text, kind))


def _thirds(text: str, has_head: bool, has_tail: bool) -> tuple[str, str, str]:
    """The words after one difference, those to fold, and those before the next."""
    start = _word_edge(text, _CONTEXT) if has_head else 0
    end = _word_edge(text, len(text) - _CONTEXT) if has_tail else len(text)
    return text[:start], text[start:end], text[end:]


def _word_edge(text: str, near: int) -> int:
    space = _SPACE.search(text, near, near + _CONTEXT // 4)
    return space.end() if space else near
