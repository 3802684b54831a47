"""The files in `state/` that runs write: splitting them into parts, checking them, and migrating them.

`format.json` lists each part with its line count and checksum. The log of answers grows between runs, so it holds
only how many lines that had.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, Self

import orjson

from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import FORMAT_VERSION, STAMP
from neardup_udfs.labels.store import LOG

LOGS = ("runs", "merge_log", "row_log")
LEDGERS = (*LOGS, "keepers", "set_aside")
# GitHub warns about a file of 50 MB, and refuses one of 100 MB.
PART_BYTES = 40_000_000
_CONFLICT = re.compile(rb"^(<{7}|>{7})( |\r?$)", re.M)


@dataclass(frozen=True)
class History:
    """A state folder as its stamp describes it. The change feed knows the runs from `feed_from` on."""

    folder: Path
    parts: dict[str, list[dict[str, Any]]]
    answers: int = 0
    feed_from: int = 0

    @property
    def key(self) -> str:
        """Changes with every publication."""
        return hashlib.sha256(json.dumps(self.parts, sort_keys=True).encode()).hexdigest()[:16]

    def files(self, name: str) -> list[Path]:
        """The parts of one ledger, in order."""
        return [self.folder / part["file"] for part in self.parts[name]]

    def last_run(self) -> dict[str, Any]:
        """The last good run's row, or nothing."""
        lines = self.files("runs")[-1].read_bytes().splitlines()
        return dict(json.loads(lines[-1])) if lines else {}

    def identity(self) -> str:
        """Tells this history, and copies of it, from any other: a hash of its first run."""
        with self.files("runs")[0].open("rb") as file:
            return hashlib.sha256(file.readline().rstrip()).hexdigest()[:16]

    def verify(self) -> None:
        """Refuse a ledger that is not as it was published."""
        for part in chain.from_iterable(self.parts.values()):
            path = self.folder / part["file"]
            found = _describe(path.name, _read(path))
            if found["lines"] != part["lines"]:
                raise _damaged(path, f"has {found['lines']:,} lines, but was published with {part['lines']:,}")
            if found != part:
                raise _damaged(path, "is not as it was published")

    @property
    def answer_log(self) -> Path:
        """The file of everyone's answers."""
        return self.folder / LOG

    def verify_answers(self, *, may_shrink: bool) -> None:
        """Refuse a log of answers that has a conflict, or has lost lines. Lines that were set aside are not lost."""
        check_no_conflict(self.answer_log)
        found = sum(map(_count_lines, (self.answer_log, *self.folder.glob("*.damaged"))))
        if found < self.answers and not may_shrink:
            raise InputError(
                f"{self.answer_log} has {found:,} lines, but had {self.answers:,} at the last good run. Restore the "
                "answers from git or your copy. If you removed some on purpose, run once with accept_changes=true."
            )

    def written(self, draft: Path, rows: dict[str, Iterable[bytes]]) -> Self:
        """Write into `draft` the files that change when these lines are added to logs, or replace other ledgers."""
        parts = dict(self.parts)
        for name, lines in rows.items():
            full = self.parts.get(name, [])[:-1] if name in LOGS else []
            last = self.files(name)[-1:] if name in LOGS and name in self.parts else []
            parts[name] = list(full)
            for content in _in_parts(chain(*map(_lines, last), lines)):
                file = f"{name}.{len(parts[name]) + 1}.jsonl" if parts[name] else f"{name}.jsonl"
                (draft / file).write_bytes(content)
                parts[name].append(_describe(file, content))
        after = replace(self, parts=parts, answers=_count_lines(self.answer_log))
        after.stamp(draft)
        return after

    def stamp(self, draft: Path) -> None:
        """Write this history's description into `draft`, in the current format."""
        stamp = {"format_version": FORMAT_VERSION, "feed_from": self.feed_from}
        described = stamp | {"parts": self.parts, "answers": self.answers}
        (draft / STAMP).write_bytes(orjson.dumps(described, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


def check_no_conflict(answers: Path) -> None:
    """Refuse a file of answers that git could not merge."""
    if answers.exists() and _CONFLICT.search(answers.read_bytes()):
        raise InputError(f"{answers} has a git conflict. Delete the marker lines, and keep both sides' answers.")


def read(state: Path) -> History | None:
    """What the stamp says, unchecked. A new folder and one of format 1 need `migrate` first."""
    if not (state / STAMP).exists():
        return None
    try:
        stamp = json.loads(_read(state / STAMP))
        if stamp["format_version"] == 1:
            return None
        # Format 2 counted the lines of each kind's file.
        answers = sum(stamp["answers"].values()) if stamp["format_version"] == 2 else int(stamp["answers"])
        return History(state, {name: stamp["parts"][name] for name in LEDGERS}, answers, stamp["feed_from"])
    except (ValueError, KeyError, TypeError, AttributeError):
        raise _damaged(state / STAMP, "cannot be read") from None


def migrate(state: Path, draft: Path) -> History:
    """Write the current format into `draft`, from format 1 or from a folder with no stamp, which is taken as it is."""
    rows = {name: [line for path in _found_parts(state, name) for line in _checked_lines(path)] for name in LEDGERS}
    last_run = json.loads(rows["runs"][-1]) if rows["runs"] else {"run_id": 0, "documents": 0, "chunks": 0}
    if (state / STAMP).exists():
        _check_format_1(state, rows, last_run)
    # Format 1 does not say what the kept rows held, so the feed lists each of them as updated, once.
    rows["row_log"] = [
        orjson.dumps(
            {"run_id": last_run["run_id"], "level": item["level"], "item_id": item["item_id"], "row_hash": "unknown"},
            option=orjson.OPT_APPEND_NEWLINE,
        )
        for item in map(orjson.loads, rows["keepers"])
        if item["kept_since"] is not None
    ]
    return History(state, {}, feed_from=last_run["run_id"]).written(draft, dict(rows))


def _check_format_1(state: Path, rows: dict[str, list[bytes]], last_run: dict[str, Any]) -> None:
    """Format 1 has no checksums, but its three files must agree with each other."""
    expected = last_run["documents"] + last_run["chunks"]
    if len(rows["keepers"]) != expected:
        raise _damaged(state / "keepers.jsonl", f"has {len(rows['keepers']):,} lines, but runs.jsonl says {expected:,}")
    logged = {(entry["level"], entry["dropped_id"]) for entry in map(orjson.loads, rows["merge_log"])}
    for item in map(orjson.loads, rows["keepers"]):
        if item["level"] == "document" and item["canonical_id"] and ("document", item["item_id"]) not in logged:
            raise _damaged(state / "merge_log.jsonl", f"has no entry for the dropped document {item['item_id']!r}")


def _found_parts(state: Path, name: str) -> Iterator[Path]:
    path, number = state / f"{name}.jsonl", 1
    while path.exists():
        yield path
        number += 1
        path = state / f"{name}.{number}.jsonl"


def _checked_lines(path: Path) -> Iterator[bytes]:
    for number, line in enumerate(_lines(path), 1):
        try:
            orjson.loads(line)
        except ValueError:
            raise InputError(
                f"Line {number:,} of {path} is cut short or damaged. Restore the file from git or your copy. "
                "Without one, delete that line and format.json."
            ) from None
        yield line


def _read(path: Path) -> bytes:
    """A file's bytes, without the line ends that git may have changed on Windows."""
    if not path.exists():
        raise _damaged(path, "is missing")
    content = path.read_bytes().replace(b"\r\n", b"\n")
    if _CONFLICT.search(content):
        raise InputError(
            f"{path} has a git conflict: two runs were recorded from one history. Take {STAMP}, "
            f"{', '.join(LEDGERS)} and their parts all from one side, such as with `git checkout MERGE_HEAD -- FILES`, "
            "and run again."
        )
    return content


def _count_lines(path: Path) -> int:
    return len(path.read_bytes().splitlines()) if path.exists() else 0


def _lines(path: Path) -> Iterator[bytes]:
    return (line + b"\n" for line in _read(path).splitlines() if line)


def _in_parts(lines: Iterable[bytes]) -> Iterator[bytes]:
    part = bytearray()
    for line in lines:
        if part and len(part) + len(line) > PART_BYTES:
            yield bytes(part)
            part.clear()
        part += line
    yield bytes(part)


def _describe(name: str, content: bytes) -> dict[str, Any]:
    return {"file": name, "lines": content.count(b"\n"), "sha256": hashlib.sha256(content).hexdigest()}


def _damaged(path: Path, fault: str) -> InputError:
    return InputError(
        f"{path} {fault}, so the history is damaged. Restore {path.parent} from git or your copy. "
        f"Without one, delete its {STAMP} to go on from the files as they are."
    )
