"""The record of what was staged, and from what."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from neardup_udfs.common.errors import InputError

ROWS = "rows.parquet"
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Staged:
    rows: int
    columns: list[str]
    """The input's own columns, as the staged file names them."""
    text_column: str | None
    """None where the text is made of several fields."""
    id_column: str | None
    has_vectors: bool
    dimensions: int | None
    notices: list[str]
    format: str = "parquet"
    """Of the first input: parquet, csv, tsv, jsonl, json, xlsx, ris, bib, nbib, mbox or documents."""
    compression: str | None = None
    delimiter: str = ","
    omits_nulls: bool = False
    """The input is JSON that leaves a key out where it has no value."""
    mixed_columns: list[str] = field(default_factory=list)
    """Columns of more than one type, which the staged file holds as text."""
    headers: dict[str, str] = field(default_factory=dict)
    """The input's header for each column that had to be renamed."""
    input_rows: int = 0
    """How many rows were read before the references."""
    repeats: list[list[int]] = field(default_factory=list)
    """The position of each row that was left out, and of the row that it repeats."""
    nested: list[str] = field(default_factory=list)
    """Columns that only repeat a field of another, and so stay out of the exports."""
    fields: list[str] = field(default_factory=list)
    """The fields of a record, where the text is made of several."""
    tables: list[str] = field(default_factory=list)
    """The files that were read as tables, by their paths under the input."""
    schema: str = ""
    """The Arrow schema of the input's own columns in base64, since DuckDB has fewer types."""


class FileState(NamedTuple):
    path: str
    size: int
    modified: int
    changed: int
    relative: str

    @classmethod
    def of(cls, path: Path, relative: str) -> "FileState":
        try:
            status = path.stat()
        except FileNotFoundError:
            return cls(str(path), -1, 0, 0, relative)
        return cls(str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns, relative)


class Origin(NamedTuple):
    """The files that were staged, and the folders that were given."""

    files: list[FileState]
    references: list[FileState]
    folders: list[str]


def load_origin(folder: Path) -> Origin:
    try:
        origin = _read(folder)["origin"]
        files, references = ([FileState(*state) for state in states] for states in origin["files"])
        return Origin(files, references, origin["folders"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder / MANIFEST} is missing or out of date. Run neardup on the input again.") from error


def load_staged(folder: Path) -> Staged:
    try:
        return Staged(**_read(folder)["staged"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder / MANIFEST} is missing or damaged. Run neardup on the input again.") from error


def load_if_current(folder: Path, origin: dict[str, Any]) -> Staged | None:
    try:
        manifest = _read(folder)
        if manifest["origin"] != origin or manifest["rows_file"] != _stamp(folder / ROWS):
            return None
        staged = Staged(**manifest["staged"])
        with (folder / ROWS).open("rb") as handle:
            return staged if pq.read_metadata(handle).num_rows == staged.rows else None
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException):
        return None


def publish(scratch: Path, folder: Path, staged: Staged, origin: dict[str, Any]) -> None:
    """Moves the staged rows into place. The manifest goes last and names them, so half a move is seen as stale."""
    manifest = {"staged": asdict(staged), "origin": origin, "rows_file": _stamp(scratch / ROWS)}
    (scratch / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
    for name in (ROWS, MANIFEST):
        (scratch / name).replace(folder / name)


def _read(folder: Path) -> dict[str, Any]:
    return json.loads((folder / MANIFEST).read_text(encoding="utf-8"))


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]
