"""Writes questions as a CSV file that is safe to fill in with a spreadsheet."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from boltons.fileutils import atomic_save

from neardup_udfs.common.errors import InputError
from neardup_udfs.labels.answer_files import read_answers
from neardup_udfs.labels.formula_guard import guard
from neardup_udfs.labels.reconcile import reconcile
from neardup_udfs.labels.store import LABELS, Answers, open_store

_COLUMNS = ("a_doc_id", "b_doc_id", "a_text", "b_text", "weight", "stratum", "population", "labeller", "is_duplicate")
_OTHER_FORMATS = {".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".json", ".jsonl", ".ndjson", ".tsv", ".gz"}


def write_sample(rows: Iterable[Mapping[str, Any]], path: Path, state: Answers) -> None:
    """Replaces an existing file only if it is a labels file whose answers are all in the store."""
    write_sheet(rows, _COLUMNS, path, lambda: _check_replaceable(path, state))


def write_sheet(
    rows: Iterable[Mapping[str, Any]], columns: Sequence[str], path: Path, check_replaceable: Callable[[], None]
) -> None:
    """A cell that a row lacks is left empty."""
    if path.is_dir() or path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"{path}: this is written as a CSV file. Give a file name that ends in .csv.")
    if path.exists() and path.stat().st_size:
        check_replaceable()

    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(columns)
    for row in rows:
        writer.writerow("" if row.get(column) is None else guard(str(row[column])) for column in columns)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Without a byte order mark, Excel reads UTF-8 as the local code page.
        with atomic_save(str(path), overwrite_part=True) as file:
            file.write(table.getvalue().encode("utf-8-sig"))
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror}). Close it if it is open, or choose another file."
        ) from error


def _check_replaceable(path: Path, state: Answers) -> None:
    try:
        answers, _ = read_answers(path, LABELS)
        with open_store(state) as store:
            unsaved = reconcile(answers, store, LABELS)
    except InputError as error:
        raise InputError(
            f"{path} exists and may hold work that would be lost. Choose another file, or mend this one: {error}"
        ) from error
    if unsaved:
        raise InputError(
            f"{unsaved[0].answer.place}: this answer is not stored yet ({len(unsaved)} in all), so the file was not "
            f"overwritten. Import it with `neardup run --labels {path}`, or choose another file."
        )
