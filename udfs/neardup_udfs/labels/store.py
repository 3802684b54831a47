"""The label store: two append-only JSON Lines files in the state folder, which the SQL models read.

`labels.jsonl` holds the answers that error rates are measured on. `overrides.jsonl` holds decisions about pairs that
were not drawn at random, apart, so that they cannot bias those rates. In both, the line with the highest `sequence` is
a labeller's current answer for a pair.
"""

import json
import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from boltons.fileutils import atomic_save
from filelock import FileLock

Record = dict[str, Any]

UNNAMED = "unnamed"
UNSURE = "unsure"
WITHDRAWN = "withdrawn"
PAGE_ORIGIN = "page"
SAMPLING_FIELDS = ("weight", "stratum", "population")
_ANSWER_FIELDS = ("pair_key", "a_doc_id", "b_doc_id", "a_text", "b_text", "labeller", "verdict")


@dataclass(frozen=True)
class Kind:
    """One of the store's two files, and the words in which it says yes and no."""

    name: str
    yes: str
    no: str
    fields: tuple[str, ...]


LABELS = Kind("labels", "duplicate", "distinct", (*_ANSWER_FIELDS, *SAMPLING_FIELDS, "origin"))
OVERRIDES = Kind("overrides", "always", "never", (*_ANSWER_FIELDS, "origin"))


class Store:
    """Both files, whole and locked against other processes. Get one from `open_store`."""

    def __init__(self, state: Path) -> None:
        self.notices: list[str] = []
        self._paths = {kind: state / f"{kind.name}.jsonl" for kind in (LABELS, OVERRIDES)}
        self._records = {kind: self._load(path) for kind, path in self._paths.items()}
        names = dict.fromkeys(record["labeller"] for records in self._records.values() for record in records)
        self._spellings = {_folded(name): name for name in names}

    def labeller(self, typed: str) -> str:
        """The name as it was first spelt, so that a spreadsheet's capital letter does not make a second person."""
        name = " ".join(typed.split()) or UNNAMED
        return self._spellings.setdefault(_folded(name), name)

    def current(self, kind: Kind) -> dict[tuple[str, str], Record]:
        """The answer in force for each (pair_key, labeller), oldest first. A withdrawn answer is no answer."""
        latest = {(record["pair_key"], record["labeller"]): record for record in self._records[kind]}
        return {key: record for key, record in latest.items() if record["verdict"] != WITHDRAWN}

    def append(self, kind: Kind, answers: Iterable[Mapping[str, Any]]) -> None:
        """Numbers the answers, and returns once they are on disk."""
        records = self._records[kind]
        first = records[-1]["sequence"] + 1 if records else 1
        added = [
            {"sequence": sequence} | {field: answer.get(field) for field in kind.fields}
            for sequence, answer in enumerate(answers, first)
        ]
        if added:
            lines = (json.dumps(record, ensure_ascii=False, allow_nan=False) + "\n" for record in added)
            _append(self._paths[kind], "".join(lines).encode())
            records.extend(added)

    def _load(self, path: Path) -> list[Record]:
        """Reads a file, and leaves it as SQL needs it: present, and with a whole record on every line."""
        if not path.exists():
            _append(path, b"")
        content = path.read_bytes()
        lines = [(line + b"\n", _parse(line)) for line in content.split(b"\n") if line.strip()]
        if damaged := [line for line, record in lines if record is None]:
            aside = path.with_suffix(".damaged")
            _append(aside, b"".join(damaged))
            self.notices.append(f"{path}: moved {len(damaged)} incomplete or unreadable line(s) to {aside.name}.")
        whole = b"".join(line for line, record in lines if record is not None)
        if whole != content:
            with atomic_save(str(path), overwrite_part=True) as file:
                file.write(whole)
        return sorted((record for _, record in lines if record is not None), key=lambda record: record["sequence"])


@contextmanager
def open_store(state: Path) -> Iterator[Store]:
    """Holds the lock throughout, so that what a caller has read still holds when it appends."""
    state.mkdir(parents=True, exist_ok=True)
    with FileLock(state / "labels.lock"):
        yield Store(state)


def answered_pairs(state: Path) -> set[str]:
    """The keys of the pairs that anyone has labelled."""
    with open_store(state) as store:
        return {pair for pair, _ in store.current(LABELS)}


def _append(path: Path, data: bytes) -> None:
    with path.open("ab") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _parse(line: bytes) -> Record | None:
    try:
        record = json.loads(line.decode())
    except ValueError:
        return None
    is_whole = (
        isinstance(record, dict)
        and isinstance(record.get("sequence"), int)
        and all(isinstance(record.get(field), str) for field in ("pair_key", "a_text", "b_text", "labeller", "verdict"))
    )
    return record if is_whole else None
