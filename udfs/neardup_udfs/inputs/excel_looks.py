"""Finds the cells of a sheet that their formatting singles out. What a whole column has is its theme.

It reads the XML itself, since openpyxl drops the runs within a cell when it streams a sheet.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import IO, Any

from lxml import etree
from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.utils import column_index_from_string

from neardup_udfs.inputs.documents import colours

_SWITCHES = {"b": "bold", "i": "italic", "u": "underlined", "strike": "struck out"}
_PLAIN_THEME_COLOURS = {"0": colours.WHITE, "1": colours.BLACK}
_NEARLY_ALL = 0.9
# Fewer cells than this show no pattern.
_LEAST_CELLS = 3

Look = frozenset[str]
"""Such as `bold`, `red` and `on yellow`."""


def singled_out(
    sheet: IO[bytes], styles: IO[bytes], strings: IO[bytes] | None, names: Sequence[str], header_row: int
) -> dict[int, str]:
    """What stands out in each row under the header, by its number, as in `price: bold, red`."""
    alike: dict[tuple[int, Look], list[int]] = defaultdict(list)
    for number, column, look in _cells(sheet, _cell_looks(styles), strings):
        if number > header_row and column < len(names):
            alike[column, look].append(number)
    # Bands give every second row a fill.
    cells, traits = Counter[tuple[int, int]](), Counter[tuple[int, int, str]]()
    for (column, look), numbers in alike.items():
        for band, count in Counter(number % 2 for number in numbers).items():
            cells[column, band] += count
            traits.update({(column, band, trait): count for trait in look})

    def is_themed(column: int, trait: str, bands: Sequence[int]) -> bool:
        count = sum(traits[column, band, trait] for band in bands)
        return count >= max(_LEAST_CELLS, _NEARLY_ALL * sum(cells[column, band] for band in bands))

    found: dict[int, list[str]] = defaultdict(list)
    for (column, look), numbers in alike.items():
        themed = {trait for at, _, trait in traits if at == column and is_themed(column, trait, (0, 1))}
        for band in (0, 1):
            banded = {trait for trait in look if trait.startswith("on ") and is_themed(column, trait, [band])}
            if own := sorted(look - themed - banded) + sorted(f"not {trait}" for trait in themed - look):
                for number in (each for each in numbers if each % 2 == band):
                    found[number].append(f"{names[column].strip().lower()}: {', '.join(own)}")
    return {number: "; ".join(sorted(parts)) for number, parts in found.items()}


def _elements(part: IO[bytes], name: str) -> Iterator[Any]:
    for _, element in etree.iterparse(part, tag=f"{{*}}{name}", resolve_entities=False):
        yield element
        element.getparent().remove(element)


def _cells(sheet: IO[bytes], looks: dict[str, Look], strings: IO[bytes] | None) -> Iterator[tuple[int, int, Look]]:
    """The row's number, the column's index and the look of each cell that is not empty."""
    listed = enumerate(_elements(strings, "si") if strings else ())
    shared = {str(at): runs for at, text in listed if (runs := _runs(text))}
    number = 0
    for row in _elements(sheet, "row"):
        number, column = int(float(row.get("r", number + 1))), 0
        for cell in row.iterchildren("{*}c"):
            column = column_index_from_string(place.rstrip("0123456789")) if (place := cell.get("r")) else column + 1
            if len(cell):
                look = looks.get(cell.get("s", "0"), Look())
                runs = shared.get(cell[0].text, []) if cell.get("t") == "s" else _runs(cell[0])
                yield number, column - 1, _with_runs(look, runs) if runs else look


def _runs(text: Any) -> list[tuple[str, Look | None]]:
    """The stretches of a text that has several fonts. One without a font has its cell's."""
    found = ((run.findtext("{*}t", "").strip(), run.find("{*}rPr")) for run in text.iterchildren("{*}r"))
    return [(words, None if font is None else _font(font)) for words, font in found if words]


def _with_runs(look: Look, runs: list[tuple[str, Look | None]]) -> Look:
    fill = Look(trait for trait in look if trait.startswith("on "))
    fonts = [look - fill if font is None else font for _, font in runs]
    common = Look.intersection(*fonts)
    return fill.union(
        common, (f'"{words}" {trait}' for (words, _), font in zip(runs, fonts, strict=True) for trait in font - common)
    )


def _cell_looks(styles: IO[bytes]) -> dict[str, Look]:
    """By the index of a cell's format."""
    root = etree.parse(styles, etree.XMLParser(resolve_entities=False))
    fonts = {str(at): _font(font) for at, font in enumerate(root.iterfind("{*}fonts/{*}font"))}
    fills = {str(at): _fill(fill) for at, fill in enumerate(root.iterfind("{*}fills/{*}fill"))}
    return {
        str(at): fonts.get(each.get("fontId", "0"), Look()) | fills.get(each.get("fillId", "0"), Look())
        for at, each in enumerate(root.iterfind("{*}cellXfs/{*}xf"))
    }


def _font(font: Any) -> Look:
    traits = {
        name
        for tag, name in _SWITCHES.items()
        if (switch := font.find(f"{{*}}{tag}")) is not None and switch.get("val") not in ("0", "false", "none")
    }
    if (position := font.find("{*}vertAlign")) is not None:
        traits.add(position.get("val"))
    return Look({*traits, _colour(font.find("{*}color"))} - {"", "black", "baseline"})


def _fill(fill: Any) -> Look:
    if any(pattern.get("patternType", "none") == "none" for pattern in fill.iterchildren("{*}patternFill")):
        return Look()
    return Look(
        f"on {name}" for each in fill.iter("{*}fgColor", "{*}color") if (name := _colour(each)) not in ("", "white")
    )


def _colour(colour: Any) -> str:
    """Its name, or nothing for the automatic one."""
    if colour is None:
        return ""
    if slot := colour.get("theme"):
        tint = round(float(colour.get("tint", 0)), 1)
        plain = None if tint else _PLAIN_THEME_COLOURS.get(slot)
        return colours.name(plain) if plain else f"theme colour {slot}" + f" tinted {tint}" * bool(tint)
    index = int(colour.get("indexed", len(COLOR_INDEX)))
    channels = colour.get("rgb") or "".join(COLOR_INDEX[index : index + 1])
    return colours.name(colours.from_office(channels[-6:]))
