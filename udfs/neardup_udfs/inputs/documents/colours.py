"""Names and compares colours. One is `#rrggbb`, or a name whose shade is not known, such as a theme's `accent1`."""

import colorsys
import re
from bisect import bisect
from functools import lru_cache

BLACK, WHITE = "#000000", "#ffffff"

_HUES = {15: "red", 43: "orange", 70: "yellow", 170: "green", 255: "blue", 310: "purple", 340: "pink", 361: "red"}
_OFFICE_SLOTS = {"tx1": BLACK, "dk1": BLACK, "text1": BLACK, "dark1": BLACK}
_OFFICE_SLOTS |= {"bg1": WHITE, "lt1": WHITE, "background1": WHITE, "light1": WHITE}


@lru_cache(maxsize=1024)
def from_channels(red: float, green: float, blue: float, opacity: float = 1) -> str:
    """Each runs from 0 to 1. What shows through is taken for white."""
    mixed = (min(max(channel * opacity + 1 - opacity, 0), 1) for channel in (red, green, blue))
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in mixed)


def from_office(value: str, *shades: str) -> str:
    """Of six hexadecimal digits or a theme's slot, which keeps its name under any theme. Empty for none."""
    if re.fullmatch("#?[0-9A-Fa-f]{6}", value):
        value = "#" + value.lower().removeprefix("#")
    if value in ("", "auto", "none", "transparent"):
        return ""
    return " ".join((value, *shades)) if shades else _OFFICE_SLOTS.get(value, value)


@lru_cache(maxsize=1024)
def _channels(colour: str) -> bytes | None:
    return bytes.fromhex(colour[1:]) if re.fullmatch("#[0-9a-f]{6}", colour) else None


def distance(one: str, other: str) -> int:
    """From 0 to 255, in the channel where they differ most."""
    first, second = _channels(one), _channels(other)
    if first is None or second is None:
        return 0 if one == other else 255
    return max(abs(a - b) for a, b in zip(first, second, strict=True))


@lru_cache(maxsize=1024)
def name(colour: str) -> str:
    """What a person would call it."""
    channels = _channels(colour)
    if channels is None:
        return colour
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in channels))
    chroma = (max(channels) - min(channels)) / 255
    if chroma < 0.04 or (chroma < 0.2 and (saturation < 0.3 or lightness < 0.2)):
        return "black" if lightness < 0.3 else "grey" if lightness < 0.97 else "white"
    return "pale " * (lightness > 0.75) + list(_HUES.values())[bisect(list(_HUES), hue * 360)]


def is_neutral(colour: str) -> bool:
    return not colour or name(colour) in ("black", "grey", "white")
