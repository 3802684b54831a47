"""What a run costs after 1% of the documents are added, and after a threshold or a rule changes.

python benchmarks/incremental.py CORPUS.jsonl.gz [-w DIR]
"""

import argparse
import random
import tempfile
from pathlib import Path

from measuring import query, read_rows, run_neardup, write_corpus
from neardup.project import defaults
from neardup_udfs.embedding import load_model


def stored_vectors(workspace: Path) -> int:
    """How many vectors the cache holds. It holds each text's once."""
    size = sum(path.stat().st_size for path in workspace.glob("cache/vectors/*.vectors"))
    return size // (4 * load_model(defaults()["model"]).dimensions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("-w", "--workspace", type=Path, help="keep the workspace")
    options = parser.parse_args()
    rows = read_rows(options.corpus)
    random.Random(0).shuffle(rows)
    steps = {
        "first run, on 99%": (rows[len(rows) // 100 :], []),
        "1% added": (rows, []),
        "a rule skipped": (rows, ["--skip-rule", "subject_differs"]),
        "a threshold pinned": (rows, ["--threshold", "0.97"]),
        "another threshold": (rows, ["--threshold", "0.95"]),
    }
    costs = []
    with tempfile.TemporaryDirectory() as scratch:
        workspace = options.workspace or Path(scratch) / "workspace"
        for name, (corpus, run_options) in steps.items():
            before = stored_vectors(workspace)
            cost = run_neardup(write_corpus(corpus, Path(scratch) / "corpus.jsonl"), workspace, *run_options)
            [(embedded,)] = query(workspace, "select arg_max(texts_embedded, run_id) from runs")
            costs.append(cost)
            print(
                f"{name}: {cost.seconds:.0f} s ({cost.seconds / costs[0].seconds:.1%} of the first), "
                f"{cost.processor_seconds:.0f} s of processor time "
                f"({cost.processor_seconds / costs[0].processor_seconds:.1%}), "
                f"{cost.gigabytes:.1f} GB, "
                f"{embedded:,} texts embedded, {stored_vectors(workspace) - before:,} vectors new to the cache",
                flush=True,
            )


if __name__ == "__main__":
    main()
