"""What a PDF page is made of: characters with their places and looks, in lines."""

from dataclasses import dataclass, field
from statistics import median_high
from typing import Any, NamedTuple

from neardup_udfs.inputs.documents.looks import PLAIN, Look, Marks


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top


def around(*boxes: Box) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return Box(min(lefts), min(bottoms), max(rights), max(tops))


@dataclass(slots=True)
class Glyph:
    text: str
    box: Box
    baseline: float
    follows_space: bool = False
    is_struck: bool = False
    link: str = ""
    is_linked: bool = False
    """Also by a link within the document, which has no address."""
    look: Look | None = None
    """None for what stands in for a picture or a field."""
    marks: Marks = PLAIN

    def restyle(self, **changes: Any) -> None:
        self.look = self.look and self.look._replace(**changes)


@dataclass
class Line:
    glyphs: list[Glyph]
    box: Box = field(init=False)
    height: float = field(init=False)
    baseline: float = field(init=False)
    is_heading: bool = False
    is_quoted: bool = False

    def __post_init__(self) -> None:
        self.box = around(*(glyph.box for glyph in self.glyphs))
        self.height = max(median_high(glyph.box.height for glyph in self.glyphs), 0.1)
        self.baseline = median_high(glyph.baseline for glyph in self.glyphs)

    def plain(self) -> str:
        return "".join(" " * glyph.follows_space + glyph.text for glyph in self.glyphs).strip()
