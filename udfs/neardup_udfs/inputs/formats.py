"""What a file's name says about its format."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath

COMPRESSIONS = {".gz": "gz", ".gzip": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst", ".zstd": "zst", ".zip": "zip"}
# Lists of entries, whose ids start with the name of their file.
ENTRIES = {".ris": "ris", ".bib": "bib", ".bibtex": "bib", ".nbib": "nbib", ".medline": "nbib", ".mbox": "mbox"}
DELTA_LOG = "_delta_log"
TABLES = ENTRIES | {
    ".parquet": "parquet",
    ".pq": "parquet",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
}
DOCUMENTS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "markdown",
    ".txt": "text",
    ".text": "text",
    ".rst": "rst",
    ".adoc": "asciidoc",
    ".asciidoc": "asciidoc",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".pdf": "pdf",
    ".docx": "docx",
    ".docm": "docx",
    ".pptx": "pptx",
    ".odt": "odt",
    ".epub": "epub",
    ".eml": "email",
    ".mht": "email",
    ".mhtml": "email",
}
TABLE_SUFFIXES = ".parquet, .csv, .tsv, .jsonl, .json, .xlsx, .ris, .bib, .nbib or .mbox"
SUPPORTED = (
    f"{TABLE_SUFFIXES} for a table, "
    "or .md, .txt, .rst, .adoc, .html, .pdf, .docx, .pptx, .odt, .epub or .eml for a document"
)


@dataclass(frozen=True)
class InputFile:
    path: Path
    label: str
    """What messages call it: the path as the user would type it."""
    relative: str = ""
    """Its path under the folder that was given, which is a document's id."""
    source: str = ""
    named: bool = True
    """Given by name, not found in a folder or by a glob."""
    compression: str | None = None
    """Of the archive that it came from."""
    real_format: str | None = None
    """Where the content overrules the extension."""
    encoding: str | None = None
    """What the user says that text is, where it is not Unicode."""

    @cached_property
    def format(self) -> str | None:
        return self.real_format or format_of(self.label)

    @property
    def is_table(self) -> bool:
        return self.format in TABLES.values() or self.format == "delta"

    @property
    def has_entries(self) -> bool:
        return self.format in ENTRIES.values()

    @property
    def is_document(self) -> bool:
        return self.format in DOCUMENTS.values()


def compression_of(name: str) -> str | None:
    return COMPRESSIONS.get(PurePath(name).suffix.lower())


def format_of(name: str) -> str | None:
    path = PurePath(name.lower())
    if path.suffix in COMPRESSIONS:
        path = PurePath(path.stem)
    return TABLES.get(path.suffix) or DOCUMENTS.get(path.suffix)
