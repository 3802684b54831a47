"""Reads RIS with rispy, and writes it."""

import re
import string
from collections.abc import Iterable, Iterator

import rispy

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs.citations.citation import Citation

NAME = "RIS"

_TAGS = {
    "title": ("TI", "T1", "CT", "BT"),
    "author": ("AU", "A1", "ED", "A2"),
    "year": ("PY", "Y1", "DA"),
    "journal": ("JF", "T2", "JO", "JA", "J2", "J1", "BT"),
    "volume": ("VL",),
    "number": ("IS", "CP"),
    "pages": ("SP", "C7"),
    "edition": ("ET",),
    "doi": ("DO", "DI"),
    "identifier": ("SN",),
    "abstract": ("AB", "N2"),
    "keywords": ("KW",),
    "publisher": ("PB",),
    "url": ("UR",),
}
_TYPES = {"JOUR": "article", "BOOK": "book", "CHAP": "incollection", "CPAPER": "inproceedings", "THES": "phdthesis"}
_TYPES |= {"RPRT": "techreport", "UNPB": "unpublished", "GEN": "misc", "CONF": "inproceedings", "EJOUR": "article"}
# Every tag keeps its name and all its lines, since rispy would drop the repeats of some.
_ALL = [first + second for first in string.ascii_uppercase for second in string.ascii_uppercase + string.digits]
_PARSER = rispy.RisParser(mapping={tag: tag for tag in _ALL}, list_tags=_ALL, delimiter_tags_mapping={})
_TAG = re.compile(r"([A-Z][A-Z0-9])([ \xa0\t]+)[-–](?:[ \xa0\t]|$)")


def is_empty(text: str) -> bool:
    return not text.strip()


def parse(text: str, label: str) -> Iterator[Citation]:
    """Databases put numbers and links between the records, which are passed over."""
    lines: list[str] = []
    for number, line in enumerate([*text.split("\n"), "TY  - "], 1):
        tag = found[1] if (found := _TAG.match(line)) else None
        if tag == "TY" and lines:
            raise InputError(
                f"{label}, line {number - len(lines)} starts a record that has no line 'ER  - ' to end it. "
                "If the file is cut short, export it again."
            )
        if tag and tag != "TY" and not lines:
            raise InputError(f"{label}, line {number} is in no record. Start each with a line such as 'TY  - JOUR'.")
        lines += [line] if lines or tag else []
        if tag == "ER":
            yield _citation(lines, number - len(lines) + 1)
            lines = []


def _citation(lines: list[str], number: int) -> Citation:
    # With one space before its hyphen, a tag may as well be the first word of a line that goes on.
    least = 2 if lines[0].startswith("TY  -") else 1
    spaced = (
        f"{tag[1]}  - {line[tag.end() :]}" if (tag := _TAG.match(line)) and len(tag[2]) >= least else line
        for line in lines
    )
    [tags] = _PARSER.parse_lines(iter([*(line for line in spaced if line.strip()), "ER  - "]))
    kind = tags.pop("TY")
    kind = (kind if isinstance(kind, str) else kind[0]).upper()
    if tags.get("SP") and any(tags.get("EP", ())) and "-" not in tags["SP"][0]:
        tags["SP"] = [f"{tags['SP'][0]}-{tags.pop('EP')[0]}"]
    key = " ".join(tags.pop("ID", None) or tags.get("AN", [])[:1])
    citation = Citation(number, key, {"type": _TYPES.get(kind, "misc")}, written="\n".join(lines))
    citation.others += [] if kind in _TYPES else [("TY", kind)]
    # EndNote gives an article's date of first publication as its edition.
    citation.take(tags, _TAGS | {"edition": ()} if citation.values["type"] == "article" else _TAGS)
    return citation


def write(citations: Iterable[Citation]) -> Iterator[str]:
    kinds = {kind: tag for tag, kind in reversed(_TYPES.items())}
    for citation in citations:
        kind = citation.values.get("type") or ("article" if citation.values.get("journal") else "misc")
        tags = [("TY", kinds.get(kind, "GEN")), *[("ID", " ".join(citation.key.split()))] * bool(citation.key)]
        for column, (tag, *_) in (_TAGS | {"journal": ("T2",)}).items():
            for value in citation.listed(column):
                pages = re.fullmatch(r"(\w+)[-–]+(\w+)", value) if column == "pages" else None
                tags += [("SP", pages[1]), ("EP", pages[2])] if pages else [(tag, value)]
        tags += [("N1", note) for note in [*citation.notes(), *[f"type: {kind}"] * (kind not in kinds)]]
        yield citation.written or "\n".join(f"{tag}  - {value}" for tag, value in [*tags, ("ER", "")])
