"""Times `neardup try` against the build that it saves, on a warm workspace, and compares what the two drop.

Usage: python benchmarks/trying.py CORPUS.jsonl [-w DIR] [options of neardup run]
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from measuring import NEARDUP, query, read_rows, write_corpus

RULE = """
select a_chunk, b_chunk, 'exclude' as action, 'their lengths differ' as reason
from {{ ref('pair_evidence') }}
where a_tokens != b_tokens
"""
_KEPT = "select item_id from item_fates where level = 'document' and fate = 'kept'"


def timed(*arguments: str | Path) -> tuple[str, float, float]:
    """A command's output, with its wall-clock and processor seconds."""
    started, before = time.perf_counter(), os.times()
    out = subprocess.run([*NEARDUP, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout
    after = os.times()
    spent = after.children_user + after.children_system - before.children_user - before.children_system
    return out, time.perf_counter() - started, spent


def main() -> None:
    """Build, try a rule, and build with it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("-w", "--workspace", type=Path, help="keep the workspace, and reuse its vectors")
    options, run_options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        workspace, rule = options.workspace or Path(folder) / "workspace", Path(folder) / "rules" / "lengths.sql"
        rule.parent.mkdir()
        rule.write_text(RULE)
        corpus = write_corpus(read_rows(options.corpus), Path(folder) / "corpus.jsonl")
        timed("run", corpus, "-w", workspace, *run_options)
        before = {doc_id for (doc_id,) in query(workspace, _KEPT)}
        out, *trial = timed("try", rule, "-w", workspace, "--json")
        _, *build = timed("run", corpus, "-w", workspace, *run_options, "--rules", rule.parent)
        changed = before ^ {doc_id for (doc_id,) in query(workspace, _KEPT)}
    foretold = {merge["item_id"] for merge in json.loads(out)["merges"] if merge["level"] == "document"}
    for label, tried, built in zip(("Wall clock", "Processor"), trial, build, strict=True):
        print(f"{label}: try {tried:.1f} s, build {built:.1f} s, {built / tried:.1f} times as long")
    print(f"Fates changed: {len(changed)} in the build, {len(foretold)} in try, {len(changed & foretold)} in both")


if __name__ == "__main__":
    main()
