"""People's answers: append-only JSON Lines files in the state folder, which the SQL models read.

`labels.jsonl` holds the answers that error rates are measured on. `overrides.jsonl` and `causes.jsonl` hold decisions
about what was not drawn at random, apart, so that they cannot bias those rates. `clarifications.jsonl` holds additions
to the labelling rule, each of which starts a round of labelling. A later line replaces an earlier one of its `slot`.
"""

import json
import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from boltons.fileutils import atomic_save
from filelock import FileLock

Record = dict[str, Any]

UNNAMED = "unnamed"
UNSURE = "unsure"
WITHDRAWN = "withdrawn"
PAGE_ORIGIN = "page"
# The definition that a line answered, where it names none.
FIRST_DEFINITION = "same_facts"
SAMPLING_FIELDS = ("weight", "stratum", "population")
_PAIR_FIELDS = ("pair_key", "a_doc_id", "b_doc_id", "a_text", "b_text")
# An answer about two documents knows their texts by hash, and its a_text and b_text are only their openings.
_DOCUMENT_FIELDS = ("level", "a_title", "b_title", "a_hash", "b_hash", "keeper_id")
_ANSWER_FIELDS = ("labeller", "verdict", "origin", "answered_at", "definition")


@dataclass(frozen=True)
class Kind:
    """One of the store's files, and the words in which it says yes and no. Its first field is what is answered."""

    name: str
    yes: str
    no: str
    fields: tuple[str, ...]

    @property
    def key(self) -> str:
        return self.fields[0]


LABELS = Kind(
    "labels", "duplicate", "distinct", (*_PAIR_FIELDS, *_ANSWER_FIELDS, *SAMPLING_FIELDS, "round", "is_adjudication")
)
OVERRIDES = Kind("overrides", "always", "never", (*_PAIR_FIELDS, *_ANSWER_FIELDS, *_DOCUMENT_FIELDS))
# `pairs` is how many the cause held when it was answered, which no later build can tell.
CAUSES = Kind("causes", "harmless", "matters", ("cause", *_ANSWER_FIELDS, "pairs"))
CLARIFICATIONS = Kind("clarifications", "added", WITHDRAWN, ("text", *_ANSWER_FIELDS))
_KINDS = (LABELS, OVERRIDES, CAUSES, CLARIFICATIONS)


class Answers(NamedTuple):
    """A state folder's answers under one definition."""

    folder: Path
    definition: str = FIRST_DEFINITION


def definition_of(record: Mapping[str, Any]) -> str:
    return str(record.get("definition") or FIRST_DEFINITION)


def round_of(record: Mapping[str, Any]) -> int:
    return int(record.get("round") or 1)


def slot(kind: Kind, record: Mapping[str, Any]) -> tuple[str, str, int, bool]:
    """A labeller's adjudication, or their label of a later round, leaves their earlier label for agreement to count."""
    return record[kind.key], record["labeller"], round_of(record), bool(record.get("is_adjudication"))


class Store:
    """All the files, whole and locked against other processes, as one definition sees them. See `open_store`."""

    def __init__(self, state: Path, definition: str) -> None:
        self.definition = definition
        self.notices: list[str] = []
        self._paths = {kind: state / f"{kind.name}.jsonl" for kind in _KINDS}
        self._records = {kind: self._load(kind, path) for kind, path in self._paths.items()}
        names = dict.fromkeys(record["labeller"] for records in self._records.values() for record in records)
        self._spellings = {_folded(name): name for name in names}

    @property
    def round(self) -> int:
        """The round of labelling, from 1."""
        return 1 + len(self.history(CLARIFICATIONS))

    def labeller(self, typed: str) -> str:
        """The name as it was first spelt, so that a spreadsheet's capital letter does not make a second person."""
        name = " ".join(typed.split()) or UNNAMED
        return self._spellings.setdefault(_folded(name), name)

    def history(self, kind: Kind) -> list[Record]:
        """Every line of this definition, oldest first."""
        return [record for record in self._records[kind] if definition_of(record) == self.definition]

    def foreign(self, kind: Kind) -> list[Record]:
        """The lines that answered other definitions."""
        return [record for record in self._records[kind] if definition_of(record) != self.definition]

    def in_force(self, kind: Kind) -> list[Record]:
        """The latest line of each slot, oldest first. A withdrawn answer is no answer."""
        latest = {slot(kind, record): record for record in self.history(kind)}
        standing = (record for record in latest.values() if record["verdict"] != WITHDRAWN)
        return sorted(standing, key=lambda record: record["sequence"])

    def current(self, kind: Kind) -> dict[tuple[str, str], Record]:
        """Each labeller's own latest answer, by key and labeller. Adjudications are not among them."""
        own = (record for record in self.in_force(kind) if not record.get("is_adjudication"))
        return {(record[kind.key], record["labeller"]): record for record in own}

    def append(self, kind: Kind, answers: Iterable[Mapping[str, Any]]) -> None:
        """Numbers and dates the answers, and returns once they are on disk. One with no round is of this round."""
        records = self._records[kind]
        first = records[-1]["sequence"] + 1 if records else 1
        stamps = {"round": self.round, "answered_at": f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}"}
        stamps["definition"] = self.definition
        added = [
            {"sequence": sequence} | {field: answer.get(field, stamps.get(field)) for field in kind.fields}
            for sequence, answer in enumerate(answers, first)
        ]
        if added:
            lines = (json.dumps(record, ensure_ascii=False, allow_nan=False) + "\n" for record in added)
            _append(self._paths[kind], "".join(lines).encode())
            records.extend(added)

    def _load(self, kind: Kind, path: Path) -> list[Record]:
        """Reads a file, and leaves it as SQL needs it: present, and with a whole record on every line."""
        if not path.exists():
            _append(path, b"")
        content = path.read_bytes()
        lines = [(line + b"\n", _parse(kind, line)) for line in content.split(b"\n") if line.strip()]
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
def open_store(state: Path | Answers) -> Iterator[Store]:
    """Holds the lock throughout, so that what a caller has read still holds when it appends."""
    folder, definition = state if isinstance(state, Answers) else Answers(state)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "labels.lock"):
        yield Store(folder, definition)


def answered_pairs(state: Path | Answers) -> set[str]:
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


def _parse(kind: Kind, line: bytes) -> Record | None:
    try:
        record = json.loads(line.decode())
    except ValueError:
        return None
    required = {kind.key, "a_text", "b_text", "labeller", "verdict"}.intersection(kind.fields)
    is_whole = (
        isinstance(record, dict)
        and isinstance(record.get("sequence"), int)
        and all(isinstance(record.get(field), str) for field in required)
    )
    return record if is_whole else None
