"""What the benchmarks share: reading a corpus, and running a command for its time and peak memory."""

import gzip
import json
import os
import random
import subprocess
import sys
import textwrap
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

Row = dict[str, Any]
# For scoring only. The pipeline never sees these columns.
TRUTH_COLUMNS = ("page_key", "cluster")
NEARDUP = [sys.executable, "-m", "neardup"]


@dataclass(frozen=True)
class Cost:
    """Seconds by the clock, peak resident gigabytes, and seconds of processor time, the workers' included."""

    seconds: float
    gigabytes: float
    processor_seconds: float


def read_rows(path: Path, sources: list[str] | None = None) -> list[Row]:
    """The rows of a JSON Lines file, compressed or not: all of them, or those of some sources."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file if line.strip()]
    return [row for row in rows if not sources or row["source"] in sources]


def passages(rows: list[Row], count: int, every: int = 10) -> list[Row]:
    """Passages of six sentences, in runs of 4 words drawn from the corpus. One in `every` repeats another.

    Of those, four in five are wrapped anew, and the fifth has a sentence more and must stay.
    """
    randomness = random.Random(0)
    words = [word for row in rows for word in row["text"].split() if word.isalpha()]

    def sentence() -> str:
        starts = [randomness.randrange(len(words)) for _ in range(5)]
        return " ".join(word for at in starts for word in words[at : at + 4]).capitalize() + "."

    made: list[Row] = []
    for number in range(count):
        text, cluster = " ".join(sentence() for _ in range(6)), number
        if number % every == every - 1:
            original = made[randomness.randrange(number)]
            if number % (5 * every) == every - 1:
                text = f"{original['text']} Do so within {number} days."
            else:
                width = randomness.randrange(60, 100)
                text, cluster = textwrap.fill(original["text"], width, break_long_words=False), original["cluster"]
        made.append({"doc_id": f"p{number:07}", "text": text, "cluster": cluster})
    return made


def write_corpus(rows: Iterable[Row], path: Path) -> Path:
    """Write rows as JSON Lines, without their truth."""
    with path.open("w", encoding="utf-8") as file:
        for row in rows:
            print(json.dumps({name: value for name, value in row.items() if name not in TRUTH_COLUMNS}), file=file)
    return path


def measure(command: Sequence[str | Path]) -> Cost:
    """Run a command to its end, which must be a success."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(map(str, command))} exited with {os.waitstatus_to_exitcode(status)}")
    gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    return Cost(time.perf_counter() - started, gigabytes, usage.ru_utime + usage.ru_stime)


def bytes_in(folder: Path) -> int:
    """The size of all that a folder holds. A file with two names counts once, as on the disk."""
    return sum({status.st_ino: status.st_size for status in map(Path.stat, folder.rglob("*"))}.values())


def run_neardup(corpus: Path, workspace: Path, *options: str | Path) -> Cost:
    """One `neardup run`, from the start of its process."""
    return measure([*NEARDUP, "run", corpus, "-w", workspace, *options])


def compile_plan(scratch: Path) -> None:
    """Pay for what only the first run after an install pays for."""
    run_neardup(write_corpus([{"text": "One row."}], scratch / "one.jsonl"), scratch / "one", "--quick")


def query(workspace: Path, sql: str) -> list[tuple[Any, ...]]:
    """The rows of a query on a workspace."""
    with duckdb.connect(workspace / "neardup.duckdb", read_only=True) as connection:
        return connection.execute(sql).fetchall()
