"""Reads a file of labels or overrides, and checks every cell."""

from dataclasses import dataclass
from pathlib import Path

from neardup_udfs.common.errors import InputError
from neardup_udfs.labels.formula_guard import unguard
from neardup_udfs.labels.keys import pair_key
from neardup_udfs.labels.spellings import decimal_mark, read_verdict, readings
from neardup_udfs.labels.store import LABELS, OVERRIDES, SAMPLING_FIELDS, UNNAMED, Kind, Record

_VERDICT_COLUMNS = {LABELS: "is_duplicate", OVERRIDES: "verdict"}
_VERDICT_HINTS = {LABELS: "yes, no or unsure", OVERRIDES: "always, never or unsure"}


@dataclass(frozen=True)
class Answer:
    """A record for the store, and the file and row that it came from."""

    place: str
    record: Record


def read_answers(path: Path, kind: Kind) -> tuple[list[Answer], list[str]]:
    """The file's answered rows, and notices about the others."""
    # The readers take a second to import, which the labelling page should not have to wait for.
    from neardup_udfs.inputs import read_header, read_table

    column = _VERDICT_COLUMNS[kind]
    required = ["a_text", "b_text", column]
    expected = [*required, "a_doc_id", "b_doc_id", "labeller", *SAMPLING_FIELDS]
    rows = list(read_table(path, expected))
    header = list(rows[0][1]) if rows else read_header(path, expected)
    if missing := [name for name in required if name not in header]:
        raise InputError(
            f"{path}: the header row has no column {' or '.join(missing)}. "
            f"A file of {kind.name}s needs the columns {', '.join(required)}."
        )
    mark = decimal_mark(cells.get("weight", "") for _, cells in rows)
    answers = [
        _read_row(cells, kind, f"{path}, row {number}", path.name, mark)
        for number, cells in rows
        if cells.get(column, "").strip()
    ]

    notices = []
    if passed_over := len(rows) - len(answers):
        notices.append(f"{path}: passed over {passed_over} of {len(rows)} rows, whose {column} is empty.")
    unnamed = sum(answer.record["labeller"] == UNNAMED for answer in answers)
    if 0 < unnamed < len(answers):
        notices.append(f"{path}: {unnamed} of {len(answers)} answers name no labeller, and count as '{UNNAMED}'.")
    return answers, notices


def _read_row(cells: dict[str, str], kind: Kind, place: str, origin: str, mark: str | None) -> Answer:
    column = _VERDICT_COLUMNS[kind]
    verdict = read_verdict(cells[column], kind)
    if verdict is None:
        raise InputError(
            f"{place}: {column} is {_quote(cells[column])}. Write {_VERDICT_HINTS[kind]}, or leave the cell empty."
        )
    a_text, b_text = (_read_text(cells, name, place) for name in ("a_text", "b_text"))
    record: Record = {
        "kind": kind.name,
        "pair_key": pair_key(a_text, b_text),
        "a_doc_id": unguard(cells.get("a_doc_id", "")).strip() or None,
        "b_doc_id": unguard(cells.get("b_doc_id", "")).strip() or None,
        "a_text": a_text,
        "b_text": b_text,
        "labeller": cells.get("labeller", "").strip() or UNNAMED,
        "verdict": verdict,
        "origin": origin,
    }
    if kind is LABELS:
        record["stratum"] = unguard(cells.get("stratum", "")).strip() or None
        record["population"] = _read_population(cells.get("population", ""), place)
        record["weight"] = _read_weight(cells.get("weight", ""), place, mark, record["population"])
    return Answer(place, record)


def _read_text(cells: dict[str, str], column: str, place: str) -> str:
    text = unguard(cells.get(column, ""))
    if not text.strip():
        raise InputError(f"{place}: {column} is empty. Restore the text, or delete the row.")
    if text in ("#NAME?", "#VALUE!", "#REF!", "#ERROR!"):
        raise InputError(f"{place}: {column} is {text}, so a spreadsheet ran it as a formula. Restore the text.")
    return text


def _read_population(cell: str, place: str) -> int | None:
    if not cell.strip():
        return None
    counts = [value for value in readings(cell).values() if value.is_integer() and value < 2**63]
    if not counts:
        raise InputError(f"{place}: population is {_quote(cell)}. Write a whole number, or leave the cell empty.")
    return int(max(counts))  # In a count, 1.000 is a thousand.


def _read_weight(cell: str, place: str, mark: str | None, population: int | None) -> float | None:
    if not cell.strip():
        return None
    values = readings(cell)
    if not values or min(values.values()) <= 0:
        raise InputError(f"{place}: weight is {_quote(cell)}. Write a number above 0, or leave the cell empty.")
    smaller, larger = min(values.values()), max(values.values())
    # A pair stands for at most its whole stratum.
    if smaller == larger or (population is not None and larger > population):
        return smaller
    if mark is not None:
        return values[mark]
    if "." in cell:  # As the sample file writes it.
        return smaller
    raise InputError(f"{place}: weight {_quote(cell)} could be {smaller:g} or {larger:g}. Write one of those.")


def _quote(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else cell[:40] + "…")
