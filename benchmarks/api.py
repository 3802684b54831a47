"""`neardup.deduplicate` on a list of dicts against `neardup run` on the same rows, each from the start of Python.

python benchmarks/api.py CORPUS.jsonl [--quick]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import NEARDUP, read_rows, write_corpus

CALL = """
import json, sys, neardup
rows = [json.loads(line) for line in open(sys.argv[1], encoding="utf-8")]
print(json.dumps([row["doc_id"] for row in neardup.deduplicate(rows, quick=len(sys.argv) > 2).kept]))
"""


def timed(command: list[str | Path]) -> tuple[dict[str, float], bytes]:
    """Wall-clock and CPU seconds, and what the command printed."""
    before = os.times()
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    _, _, user, system, wall = (now - then for now, then in zip(os.times(), before, strict=True))
    return {"wall-clock": wall, "CPU": user + system}, printed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    quick = ["--quick"] if options.quick else []
    with tempfile.TemporaryDirectory() as folder:
        rows, out = read_rows(options.path), Path(folder, "out")
        # The first run after an edit also parses the project.
        timed([*NEARDUP, "run", write_corpus(rows[:2], Path(folder, "two.jsonl")), "-w", Path(folder, "first"), *quick])
        corpus = write_corpus(rows, Path(folder, "corpus.jsonl"))
        line, _ = timed([*NEARDUP, "run", corpus, "-w", out, *quick])
        call, kept = timed([sys.executable, "-c", CALL, corpus, *quick])
        is_same = json.loads(kept) == [row["doc_id"] for row in read_rows(out / "kept_documents.jsonl")]
    for name in line:
        print(
            f"{name}: the call {call[name]:.1f} s, the command {line[name]:.1f} s, ratio {call[name] / line[name]:.2f}"
        )
    print(f"The kept rows are {'the same' if is_same else 'DIFFERENT'}.")


if __name__ == "__main__":
    main()
