"""Writes pairs to label as a CSV file that is safe to fill in with a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from boltons.fileutils import atomic_save

from neardup_udfs.errors import InputError
from neardup_udfs.labels.answer_files import read_answers
from neardup_udfs.labels.formula_guard import guard
from neardup_udfs.labels.reconcile import reconcile
from neardup_udfs.labels.store import LABELS, open_store

_PAIR_COLUMNS = ("a_doc_id", "b_doc_id", "a_text", "b_text", "weight", "stratum", "population")
_ANSWER_COLUMNS = ("labeller", "is_duplicate")
_OTHER_FORMATS = {".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".json", ".jsonl", ".ndjson", ".tsv", ".gz"}


def write_sample(rows: Iterable[Mapping[str, Any]], path: Path, state: Path) -> None:
    """Replaces an existing file only if it is a labels file whose answers are all in the store."""
    if path.is_dir() or path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"{path}: the sample is a CSV file. Give a file name that ends in .csv.")
    if path.exists() and path.stat().st_size:
        _check_replaceable(path, state)

    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(_PAIR_COLUMNS + _ANSWER_COLUMNS)
    for row in rows:
        cells = ("" if row[column] is None else guard(str(row[column])) for column in _PAIR_COLUMNS)
        writer.writerow([*cells, *("" for _ in _ANSWER_COLUMNS)])
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Without a byte order mark, Excel reads UTF-8 as the local code page.
        with atomic_save(str(path), overwrite_part=True) as file:
            file.write(table.getvalue().encode("utf-8-sig"))
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror}). Close it if it is open, or choose another file."
        ) from error


def _check_replaceable(path: Path, state: Path) -> None:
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
