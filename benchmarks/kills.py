"""Kills a run at seeded random moments, and checks that nothing is lost or half published.

    python benchmarks/kills.py CORPUS.jsonl[.gz] [--kills 20] [options of neardup run]

A first run sees half of the corpus. Each later run, on the whole of it, starts from what the last kill left.
"""

import argparse
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

from incremental import stored_vectors
from measuring import NEARDUP, query, read_rows, run_neardup, write_corpus
from neardup_udfs.common.workspace import Workspace
from neardup_udfs.state import publishing

FILES = ("state/merge_log.jsonl", "state/keepers.jsonl", "kept_documents.jsonl", "dropped.jsonl")
RESULTS = ("pair_decisions", "groups", "document_groups", "merge_log", "kept_chunks")


def published(workspace: Path) -> list[bytes]:
    """The log, the keepers and the exports, once a publication that was committed is finished."""
    publishing.recover(Workspace(workspace))
    return [(workspace / name).read_bytes() for name in FILES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--kills", type=int, default=20)
    options, run_options = parser.parse_known_args()
    rows, randomness = read_rows(options.corpus), random.Random(0)
    run_options += ["--set", "accept_changes=true"]
    with tempfile.TemporaryDirectory() as folder:
        killed, calm, corpus = Path(folder) / "killed", Path(folder) / "calm", Path(folder) / "corpus.jsonl"
        run_neardup(write_corpus(rows[::2], corpus), killed, *run_options)
        shutil.copytree(killed, calm)
        before = shutil.copytree(killed, Path(folder) / "before", ignore=shutil.ignore_patterns("cache", "*.duckdb"))
        longest = run_neardup(write_corpus(rows, corpus), calm, *run_options).seconds
        allowed, kills = [published(killed), published(calm)], 0
        while kills < options.kills:
            vectors = stored_vectors(killed)
            command = [*NEARDUP, "run", str(corpus), "-w", str(killed), *run_options]
            try:
                subprocess.run(command, timeout=randomness.uniform(0, longest), check=True, stdout=subprocess.DEVNULL)
                longest *= 0.9
            except subprocess.TimeoutExpired:
                kills += 1
            assert published(killed) in allowed, f"kill {kills} left a half-published run"
            assert stored_vectors(killed) >= vectors, f"kill {kills} lost vectors"
            # If this run got as far as publishing, the next must still have something to publish.
            shutil.rmtree(killed / "state")
            shutil.copytree(before, killed, dirs_exist_ok=True)
        run_neardup(corpus, killed, *run_options)
        for table in RESULTS:
            assert query(killed, f"from {table} order by all") == query(calm, f"from {table} order by all"), table
        print(
            f"{kills} kills: the same tables as an undisturbed run, "
            f"and {stored_vectors(killed)} vectors against its {stored_vectors(calm)}"
        )


if __name__ == "__main__":
    main()
