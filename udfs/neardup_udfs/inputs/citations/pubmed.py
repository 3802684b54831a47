"""Reads PubMed's format, also called MEDLINE, with Biopython, and writes it."""

import re
from collections.abc import Iterable, Iterator

from Bio import Medline

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs.citations.citation import Citation

NAME = "PubMed's format"

_TAGS = {
    "title": ("TI", "BTI", "TT"),
    "author": ("FAU", "AU", "CN", "FED"),
    "year": ("DP",),
    "journal": ("JT", "TA", "BTI"),
    "volume": ("VI",),
    "number": ("IP",),
    "pages": ("PG",),
    "edition": ("EN",),
    "identifier": ("ISBN",),
    "abstract": ("AB", "OAB"),
    "keywords": ("OT",),
    "publisher": ("PB",),
}
_TAG = re.compile(r"(?=.{4}-)[A-Z][A-Z0-9]{1,3} *-( |$)")
_CONTINUED = " " * 6


def is_empty(text: str) -> bool:
    return not text.strip()


def parse(text: str, label: str) -> Iterator[Citation]:
    lines: list[str] = []
    for number, line in enumerate([*text.split("\n"), "PMID-"], 1):
        if line.startswith("PMID-") and lines:
            yield _citation(lines, number - len(lines))
            lines = []
        if line.startswith("PMID-") or (
            lines and (_TAG.match(line) or line.startswith(_CONTINUED) or not line.strip())
        ):
            lines.append(line)
        elif line.strip():
            raise InputError(
                f"{label}, line {number} is not in {NAME}, whose records start with 'PMID-' and whose lines start "
                "with a tag or six spaces. Save the search again with the format 'PubMed'."
            )


def _citation(lines: list[str], number: int) -> Citation:
    # Biopython gives the lines of some tags as if each were a value.
    unfolded = re.sub(rf"\s*\n{_CONTINUED}", " ", "\n".join(line for line in lines if line.strip()))
    record = Medline.read(unfolded.split("\n"))
    tags = {tag: [value] if isinstance(value, str) else value for tag, value in record.items()}
    citation = Citation(number, tags["PMID"][0].strip(), written="\n".join(lines).rstrip())
    citation.take(tags, _TAGS)
    values = citation.values
    values["type"] = "article" if "BTI" not in tags else "incollection" if "TI" in tags else "book"
    # PubMed ends every title with a full stop.
    values["title"] = re.sub(r"(?<!\.)\.$", "", values.get("title", ""))
    if doi := re.search(r"(\S+) \[doi\]", " ".join(tags.get("AID", []) + tags.get("LID", []))):
        values["doi"] = doi[1]
    if citation.key:
        values["url"] = f"https://pubmed.ncbi.nlm.nih.gov/{citation.key}/"
    return citation


def write(citations: Iterable[Citation]) -> Iterator[str]:
    for citation in citations:
        tags = [("PMID", "")]
        tags += [(tag, value) for column, (tag, *_) in _TAGS.items() for value in citation.listed(column)]
        tags += [("AID", f"{doi} [doi]") for doi in citation.listed("doi")]
        homeless = [f"{column}: {value}" for column in ("type", "url") for value in citation.listed(column)]
        tags += [("GN", note) for note in [*[f"ID: {citation.key}"] * bool(citation.key), *homeless, *citation.notes()]]
        yield citation.written or "\n".join(f"{tag:4}- {' '.join(value.split())}" for tag, value in tags)
