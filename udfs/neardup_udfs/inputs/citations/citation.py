"""One record of a bibliography, in terms that all the formats share."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from neardup_udfs.common.fields import DOI_PREFIX

FIELDS = ("title", "author", "year", "journal", "volume", "number", "pages", "edition", "doi", "identifier", "abstract")
COLUMNS = (*FIELDS, "type", "keywords", "publisher", "url")
SEPARATOR = "; "
LISTS = ("author", "keywords")

# The tags, in any format, that name a part of a work, and those that say when in its year it came out.
_PARTS = ("chapter", "part", "SE")
_DATES = ("date", "month", "day", "DA")
_PAGE_RANGE = re.compile(r"(\D{0,3})(\d+) ?[-–—]+ ?\1?(\d+)")


@dataclass
class Citation:
    line: int = 0
    key: str = ""
    values: dict[str, str] = field(default_factory=dict)
    """By column, as the record spells them. The type is BibTeX's name for it."""
    others: list[tuple[str, str]] = field(default_factory=list)
    """The tags that no column holds."""
    written: str = ""

    def take(self, tags: Mapping[str, list[str]], names: Mapping[str, Iterable[str]]) -> None:
        """Each column takes the first of its tags that the record has."""
        rest = {tag: [" ".join(value.split()) for value in values if value.strip()] for tag, values in tags.items()}
        for column, choices in names.items():
            if tag := next((tag for tag in choices if rest.get(tag)), None):
                self.values[column] = (SEPARATOR if column in LISTS else " ").join(rest.pop(tag))
        self.others += [(tag, value) for tag, values in rest.items() for value in values]

    def listed(self, column: str) -> list[str]:
        """The value of a column on one line, or each of its authors or keywords."""
        value = " ".join(self.values.get(column, "").split())
        return [part.strip() for part in (value.split(";") if column in LISTS else [value]) if part.strip()]

    def notes(self) -> list[str]:
        return [" ".join(f"{tag}: {value}".split()) for tag, value in self.others]

    def cells(self) -> list[str]:
        """With one spelling for what databases spell in several ways."""
        values = dict.fromkeys(COLUMNS, "") | self.values
        values["doi"] = DOI_PREFIX.sub("", values["doi"]).lower()
        if year := re.search(r"(?<!\d)\d{4}(?!\d)", values["year"]):
            values["year"] = year[0]
        if pages := _PAGE_RANGE.fullmatch(values["pages"]):
            # PubMed writes 123-9 for 123-129.
            prefix, first, last = pages.groups()
            last = first[: max(len(first) - len(last), 0)] + last
            values["pages"] = prefix + first + (f"-{prefix}{last}" if last != first else "")
        values["identifier"] = "" if values["doi"] else SEPARATOR.join(filter(None, self._marks(values)))
        return [values[column] for column in COLUMNS]

    def _marks(self, values: Mapping[str, str]) -> Iterator[str]:
        """What else tells a work with no DOI from its namesakes. The fewer its fields, the more counts."""
        if not values["journal"]:
            yield "" if values["type"] in ("article", "misc") else values["type"]
            yield values["identifier"] or values["url"] or values["publisher"]
        if not values["pages"]:
            yield from (value for tag, value in self.others if tag in _PARTS or value.endswith("[pii]"))
        if not (values["pages"] or values["volume"] or values["number"]):
            dates = [self.values.get("year", ""), *(value for tag, value in self.others if tag in _DATES)]
            yield from (date.strip("/") for date in dates if date.strip("/") != values["year"])
