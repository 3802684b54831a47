"""How many questions a corpus raises, and what is left after yes to the first causes, or to every pair of documents.

python benchmarks/review_answers.py CORPUS WORKSPACE [--causes 10] [OPTIONS OF neardup run]
"""

import argparse
import csv
from collections import Counter
from pathlib import Path

from measuring import NEARDUP, Row, measure, query, read_rows, run_neardup, write_corpus


def questions(workspace: Path, name: str) -> list[Row]:
    """The rows of `neardup review --to`, after printing how many there are."""
    path = workspace / f"{name}.csv"
    measure([*NEARDUP, "review", "-w", workspace, "--to", path])
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    pairs = {frozenset((row["a_doc_id"], row["b_doc_id"])) for row in rows if row["level"] != "cause"}
    print(f"{name}: {dict(Counter(row['level'] for row in rows))}, in {len(pairs)} pairs of documents")
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--causes", type=int)
    options, run_options = parser.parse_known_args()
    workspace = options.workspace
    workspace.mkdir(parents=True, exist_ok=True)
    corpus = write_corpus(read_rows(options.corpus), workspace.with_suffix(".jsonl"))
    run_neardup(corpus, workspace, *run_options)

    level = "cause" if options.causes else "document"
    given = [row for row in questions(workspace, "before") if row["level"] == level][: options.causes]
    with (workspace / "answers.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, given[0])
        writer.writeheader()
        writer.writerows(row | {"is_duplicate": "yes"} for row in given)
    measure([*NEARDUP, "review", "-w", workspace, "--from", workspace / "answers.csv"])
    run_neardup(corpus, workspace, *run_options)

    questions(workspace, "after")
    if level == "document":
        kept = {doc_id for (doc_id,) in query(workspace, "select doc_id from kept_documents")}
        both = sum({row["a_doc_id"], row["b_doc_id"]} <= kept for row in given)
        print(f"Of {len(given)} approved pairs, {both} have both documents kept")


if __name__ == "__main__":
    main()
