"""People's answers: one append-only JSON Lines file in the state folder, which the model `answers` reads.

Each line has a `kind`. Labels are what error rates are measured on. Overrides and answers to causes decide what was
not drawn at random, so they enter no rate. A clarification adds to the labelling rule, and starts a round of labelling.
A later line replaces an earlier one of its `slot`.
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

LOG = "answers.jsonl"
UNNAMED = "unnamed"
UNSURE = "unsure"
WITHDRAWN = "withdrawn"
PAGE_ORIGIN = "page"
SAMPLING_FIELDS = ("weight", "stratum", "population")
_PAIR_FIELDS = ("pair_key", "a_doc_id", "b_doc_id", "a_text", "b_text")
# An answer about two documents knows their texts by hash, and its a_text and b_text are only their openings.
_DOCUMENT_FIELDS = ("level", "a_title", "b_title", "a_hash", "b_hash", "keeper_id")
# An undo repeats the line before the one that it `undoes`, or is a withdrawal.
_ANSWER_FIELDS = ("labeller", "verdict", "origin", "answered_at", "definition", "undoes")


@dataclass(frozen=True)
class Kind:
    """A kind of answer, and the words in which it says yes and no. Its first field is what is answered."""

    name: str
    yes: str
    no: str
    fields: tuple[str, ...]


LABELS = Kind(
    "label", "duplicate", "distinct", (*_PAIR_FIELDS, *_ANSWER_FIELDS, *SAMPLING_FIELDS, "round", "is_adjudication")
)
OVERRIDES = Kind("override", "always", "never", (*_PAIR_FIELDS, *_ANSWER_FIELDS, *_DOCUMENT_FIELDS))
# `pairs` is how many the cause held when it was answered, which no later build can tell.
CAUSES = Kind("cause", "harmless", "matters", ("cause", *_ANSWER_FIELDS, "pairs"))
CLARIFICATIONS = Kind("clarification", "added", WITHDRAWN, ("text", *_ANSWER_FIELDS, "round"))
KINDS = {kind.name: kind for kind in (LABELS, OVERRIDES, CAUSES, CLARIFICATIONS)}


class Answers(NamedTuple):
    """A state folder's answers under one definition."""

    folder: Path
    definition: str


def slot(record: Mapping[str, Any]) -> tuple[Any, ...]:
    """What a line replaces, as the model `answers` has it. A round's clarification is anyone's to edit.

    A labeller's adjudication, or their label of a later round, leaves their earlier label for agreement to count.
    """
    owner = "" if record["kind"] == CLARIFICATIONS.name else record["labeller"].lower()
    subject = record.get("pair_key") or record.get("cause")
    return record["kind"], subject, owner, record.get("round"), bool(record.get("is_adjudication"))


class Store:
    """The whole log, locked against other processes, as one definition sees it. See `open_store`."""

    def __init__(self, path: Path, definition: str) -> None:
        self.definition, self._path = definition, path
        self.notices: list[str] = []
        self._records = self._load()
        names = dict.fromkeys(record["labeller"] for record in self._records)
        self._spellings = {_folded(name): name for name in names}

    @property
    def round(self) -> int:
        """The round of labelling, from 1. It outlasts a withdrawn clarification once someone has labelled in it."""
        return int(max((record["round"] for record in self.in_force(LABELS, CLARIFICATIONS)), default=1))

    @property
    def next_sequence(self) -> int:
        """The number that the next line will have."""
        return int(self._records[-1]["sequence"]) + 1 if self._records else 1

    def labeller(self, typed: str) -> str:
        """The name as it was first spelt, so that a spreadsheet's capital letter does not make a second person."""
        name = " ".join(typed.split()) or UNNAMED
        return self._spellings.setdefault(_folded(name), name)

    def history(self, *kinds: Kind) -> list[Record]:
        """Every line of these kinds and this definition, oldest first."""
        names = {kind.name for kind in kinds}
        return [each for each in self._records if each["kind"] in names and each["definition"] == self.definition]

    def foreign(self, kind: Kind) -> list[Record]:
        """The lines that answered other definitions."""
        return [each for each in self._records if each["kind"] == kind.name and each["definition"] != self.definition]

    def in_force(self, *kinds: Kind) -> list[Record]:
        """The latest line of each slot, oldest first. A withdrawn answer is no answer."""
        latest = {slot(record): record for record in self.history(*kinds)}
        standing = (record for record in latest.values() if record["verdict"] != WITHDRAWN)
        return sorted(standing, key=lambda record: record["sequence"])

    def current(self, kind: Kind) -> dict[tuple[str, str], Record]:
        """Each labeller's own latest answer, by what is answered and by labeller. Adjudications are not among them."""
        own = (record for record in self.in_force(kind) if not record.get("is_adjudication"))
        return {(record[kind.fields[0]], record["labeller"]): record for record in own}

    def append(self, answers: Iterable[Mapping[str, Any]]) -> list[Record]:
        """Numbers and dates the answers, and returns them once they are on disk. One with no round is of this round."""
        stamps = {"round": self.round, "answered_at": f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}"}
        stamps["definition"] = self.definition
        added = [
            {"sequence": sequence, "kind": answer["kind"]}
            | {field: answer.get(field, stamps.get(field)) for field in KINDS[answer["kind"]].fields}
            for sequence, answer in enumerate(answers, self.next_sequence)
        ]
        if added:
            _append(self._path, b"".join(map(as_line, added)))
            self._records.extend(added)
        return added

    def _load(self) -> list[Record]:
        """Reads the log, and leaves it as SQL needs it: present, with a whole and numbered record on every line."""
        if not self._path.exists():
            _append(self._path, b"")
        content = self._path.read_bytes()
        lines = [(line + b"\n", parse(line)) for line in content.split(b"\n") if line.strip()]
        if damaged := [line for line, record in lines if record is None]:
            aside = self._path.with_suffix(".damaged")
            _append(aside, b"".join(damaged))
            self.notices.append(f"{self._path}: moved {len(damaged)} incomplete or unreadable line(s) to {aside.name}.")
        whole = sorted(((line, record) for line, record in lines if record), key=lambda each: each[1]["sequence"])
        repaired, last = [], 0
        for line, record in whole:
            # Two git branches that were merged have given out the same numbers.
            last = max(last + 1, record["sequence"])
            repaired.append(line if last == record["sequence"] else as_line(record | {"sequence": last}))
            record["sequence"] = last
        if b"".join(repaired) != content:
            with atomic_save(str(self._path), overwrite_part=True) as file:
                file.writelines(repaired)
        return [record for _, record in whole]


def lock(state: Path) -> FileLock:
    """Whoever reads or writes a state folder's log holds this."""
    return FileLock(state / "answers.lock")


@contextmanager
def open_store(answers: Answers) -> Iterator[Store]:
    """Holds the lock throughout, so that what a caller has read still holds when it appends."""
    answers.folder.mkdir(parents=True, exist_ok=True)
    with lock(answers.folder):
        yield Store(answers.folder / LOG, answers.definition)


def as_line(record: Mapping[str, Any]) -> bytes:
    return (json.dumps(record, ensure_ascii=False, allow_nan=False) + "\n").encode()


def parse(line: bytes) -> Record | None:
    """The record on a line, if it is whole."""
    try:
        record = json.loads(line.decode())
        fields = KINDS[record["kind"]].fields
    except (ValueError, KeyError, TypeError):
        return None
    texts = {fields[0], "a_text", "b_text", "labeller", "verdict", "definition"}.intersection(fields)
    numbers = {"sequence", *{"round"}.intersection(fields)}
    is_whole = all(isinstance(record.get(name), str) for name in texts) and all(
        isinstance(record.get(name), int) for name in numbers
    )
    return record if is_whole else None


def _append(path: Path, data: bytes) -> None:
    with path.open("ab") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")
