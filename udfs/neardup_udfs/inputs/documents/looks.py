"""Tells formatting that singles words out from formatting that a theme gives to all. Only the first is written.

A reader says how each stretch of text looks. A document's `Theme` is the look that nearly all text of one role has.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from neardup_udfs.inputs.documents import colours

Mark: TypeAlias = tuple[str, str]
"""What is written before and after the words."""
Marks: TypeAlias = frozenset[Mark]

PLAIN: Marks = frozenset()
BOLD, HIDDEN, SMALL = ("**", "**"), ("[hidden: ", "]"), ("[small: ", "]")
LARGER = 1.15
"""Type of this many times the usual size stands out."""

_SWITCHES = {"bold": BOLD, "italic": ("*", "*"), "underlined": ("<u>", "</u>"), "boxed": ("[boxed: ", "]")}
_NEARLY_ALL = 0.9
_LEAST_POINTS = 2.5
# Distances between colours.
_SAME_INK, _SAME_FILL = 64, 8
_INVISIBLE = 20


class Look(NamedTuple):
    role: str = ""
    """The kind of block, such as a level of heading, to which a theme may give any look. Empty for the body."""
    part: str = ""
    """A link, code or a quotation, to which a theme may give a colour."""
    bold: bool = False
    italic: bool = False
    underlined: bool = False
    boxed: bool = False
    colour: str = ""
    fill: str = ""
    size: float = 12
    style: str = ""
    """The name of a style whose look is not known."""
    is_hidden: bool = False
    themed: frozenset[str] = frozenset()
    """The fields that the file itself says come from its theme."""


class Theme:
    def __init__(self, lengths: Mapping[Look, int]) -> None:
        """`lengths` says how many characters of a document have each look."""
        self._counts: dict[tuple[str, str, str], Counter[Any]] = defaultdict(Counter)
        for look, length in lengths.items():
            for field in (*_SWITCHES, "colour", "fill", "size", "style"):
                # Code is set in a size of its own.
                if field != "size" or look.part != "code":
                    self._counts[self._peers(look, field)][getattr(look, field)] += length
        self._shades: dict[tuple[str, str], list[str]] = defaultdict(list)
        for field, colour in sorted({found for look in lengths for found in self._colours(look)}, reverse=True):
            self._shades[field, colours.name(colour)].append(colour)
        self._marks: dict[tuple[Look, float], Marks] = {}

    def marks(self, look: Look, largest: float) -> Marks:
        """What singles a look out. `largest` is the largest type in its paragraph, since a whole one may be small."""
        if (look, largest) not in self._marks:
            self._marks[look, largest] = frozenset([HIDDEN] if self._is_hidden(look) else self._find(look, largest))
        return self._marks[look, largest]

    def usual(self, look: Look, field: str) -> Any:
        """What nearly all its peers have, or else the body."""
        for peers in (self._peers(look, field), (look.role, "", field), ("", "", field)):
            for value, count in self._counts[peers].most_common(1):
                if count and (field == "size" or count >= _NEARLY_ALL * self._counts[peers].total()):
                    return value
        return Look._field_defaults[field]

    @staticmethod
    def _peers(look: Look, field: str) -> tuple[str, str, str]:
        return look.role, look.part if field == "colour" else "", field

    def _is_hidden(self, look: Look) -> bool:
        # Where the whole body has the colour of the page, the real page is a picture or in a file that is missing.
        is_faint = look.colour and colours.distance(look.colour, look.fill or colours.WHITE) <= _INVISIBLE
        is_faint = is_faint and (look.colour != self.usual(Look(), "colour") or look.fill != self.usual(Look(), "fill"))
        return look.is_hidden or bool(is_faint) or look.size < min(_LEAST_POINTS, self.usual(Look(), "size") / 2)

    def _find(self, look: Look, largest: float) -> list[Mark]:
        marks = []
        for field, mark in _SWITCHES.items():
            is_furniture = field in look.themed or (field, look.part) in (("underlined", "link"), ("boxed", "code"))
            if not is_furniture and getattr(look, field) != self.usual(look, field):
                marks.append(mark if getattr(look, field) else (f"[not {field}: ", "]"))
        for field, colour in self._colours(look):
            shades = self._shades[field, colours.name(colour)]
            number = f" {shades.index(colour) + 1}" if len(shades) > 1 and colour in shades else ""
            marks.append((f"[{'on ' * (field == 'fill')}{colours.name(colour)}{number}: ", "]"))
        if look.style and look.style != self.usual(look, "style"):
            marks.append((f"[{look.style}: ", "]"))
        if "size" not in look.themed and look.part != "code":
            usual = self.usual(look, "size")
            marks += [("[large: ", "]")] * (look.size > LARGER * usual)
            marks += [SMALL] * (LARGER * look.size < min(usual, largest))
        return marks

    def _colours(self, look: Look) -> list[tuple[str, str]]:
        """The colours of its letters and behind them, where they stand out."""
        found = []
        ink, usual = look.colour or colours.BLACK, self.usual(look, "colour") or colours.BLACK
        if colours.name(ink) == colours.name(usual):
            is_usual = colours.name(ink) == "black" or colours.distance(ink, usual) <= _SAME_INK
        else:
            is_usual = colours.distance(ink, usual) <= _INVISIBLE
        if not is_usual and "colour" not in look.themed and (look.part, colours.name(ink)) != ("link", "blue"):
            found.append(("colour", ink))
        fill, usual = look.fill or colours.WHITE, self.usual(look, "fill") or colours.WHITE
        is_usual = colours.distance(fill, usual) <= _SAME_FILL or (look.part == "code" and colours.is_neutral(fill))
        if not is_usual and "fill" not in look.themed:
            found.append(("fill", fill))
        return found


def between(text: str, opening: str, closing: str) -> str:
    """Marks go inside the spaces around a text."""
    core = text.strip()
    return text.replace(core, f"{opening}{core}{closing}", 1) if core else text


def with_marks(runs: Sequence[tuple[str, Marks]]) -> str:
    """Joins stretches of text. A mark that neighbours share is written once, the longest outermost."""
    parts, at = [], 0
    while at < len(runs):
        text, marks = runs[at]
        end = at + 1
        if marks and text.strip():
            end, mark = max((_reach(runs, at, mark), mark) for mark in marks)
            text = between(with_marks([(inner, rest - {mark}) for inner, rest in runs[at:end]]), *mark)
        parts.append(text)
        at = end
    return "".join(parts)


def _reach(runs: Sequence[tuple[str, Marks]], start: int, mark: Mark) -> int:
    end = start + 1
    for at in range(end, len(runs)):
        text, marks = runs[at]
        if text == "\n" or (text.strip() and mark not in marks):
            break
        if text.strip():
            end = at + 1
    return end
