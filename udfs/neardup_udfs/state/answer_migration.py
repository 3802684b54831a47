"""Formats 1 and 2 kept each kind of answer in a file of its own. This gathers them into the one log."""

import heapq
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from boltons.fileutils import atomic_save

from neardup_udfs.labels import store
from neardup_udfs.labels.store import CLARIFICATIONS, KINDS, LABELS, Kind, Record
from neardup_udfs.state.history import check_no_conflict

# The definition that a line answered, where it names none.
_FIRST_DEFINITION = "same_facts"


def gather(state: Path) -> None:
    """Move the lines of any such files to the log, in the order in which they were given.

    Lines that the log has already are passed over. So a gathering that was cut short can be repeated, and a file that
    comes back with an old git branch or a backup adds only what is new in it.
    """
    files = {kind: path for kind in KINDS.values() if (path := state / f"{kind.name}s.jsonl").exists()}
    if not files:
        return
    log = state / store.LOG
    with store.lock(state):
        lines = _lines(log) if log.exists() else []
        known = [record for record in map(store.parse, lines) if record]
        seen = Counter(map(_content, known))
        damaged: list[bytes] = []
        records = heapq.merge(
            *(_records(kind, _lines(path), damaged) for kind, path in files.items()),
            key=lambda record: record.get("answered_at") or "",
        )
        sequence = max((record["sequence"] for record in known), default=0)
        for record in records:
            seen[_content(record)] -= 1
            if seen[_content(record)] < 0:
                sequence += 1
                lines.append(store.as_line(record | {"sequence": sequence}))
        # The store sets the damaged lines aside, and says so.
        with atomic_save(str(log), overwrite_part=True) as file:
            file.writelines(lines + damaged)
        for path in files.values():
            path.unlink()


def _lines(path: Path) -> list[bytes]:
    check_no_conflict(path)
    return [line.rstrip(b"\r") + b"\n" for line in path.read_bytes().split(b"\n") if line.strip()]


def _records(kind: Kind, lines: list[bytes], damaged: list[bytes]) -> Iterator[Record]:
    """A file's lines in order, with what their format left unsaid. Those that are not whole go to `damaged`."""
    records = []
    for line in lines:
        try:
            record = {"sequence": None, "kind": kind.name} | json.loads(line.decode())
            record["definition"] = record.get("definition") or _FIRST_DEFINITION
            if kind in (LABELS, CLARIFICATIONS):
                record["round"] = record.get("round") or 1
            is_whole = store.parse(store.as_line(record)) is not None
        except (ValueError, TypeError):
            is_whole = False
        if is_whole:
            records.append(record)
        else:
            damaged.append(line)
    rounds = Counter[str]()
    for record in sorted(records, key=lambda record: record["sequence"]):
        if kind is CLARIFICATIONS:
            rounds[record["definition"]] += 1
            record["round"] = 1 + rounds[record["definition"]]
        yield record


def _content(record: Record) -> str:
    return json.dumps(record | {"sequence": None}, sort_keys=True)
