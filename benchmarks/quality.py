"""Scores a run against a corpus's truth column, `page_key` or `cluster`.

    python benchmarks/quality.py CORPUS.jsonl.gz [-w DIR] [options of neardup run]

Lost: truth values that no kept document has. Left: kept documents minus the distinct values among them.
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from measuring import TRUTH_COLUMNS, Row, query, read_rows, run_neardup, write_corpus

# A renamed page of these families looks lost though it is not.
UNTEMPLATED = ("docs", "blog")


@dataclass(frozen=True)
class Score:
    """What a set of kept documents lost and left."""

    dropped: int
    lost: int
    left: int


def truth_of(rows: list[Row]) -> dict[str, str]:
    """Each document's true identity."""
    column = next(name for name in TRUTH_COLUMNS if name in rows[0])
    return {row["doc_id"]: row[column] for row in rows}


def score(rows: list[Row], kept: set[str]) -> Score:
    """Score the ids of the kept documents."""
    truth = truth_of(rows)
    surviving = {truth[doc_id] for doc_id in kept}
    templated = {truth[row["doc_id"]] for row in rows if row.get("family") not in UNTEMPLATED}
    return Score(len(rows) - len(kept), len(templated - surviving), len(kept) - len(surviving))


def kept_ids(workspace: Path) -> set[str]:
    """The documents that a run kept."""
    return {doc_id for (doc_id,) in query(workspace, "select doc_id from kept_documents")}


def left_in_review(rows: list[Row], workspace: Path) -> int:
    """How many of the copies that were left have a true duplicate beside them in the review queue."""
    truth = truth_of(rows)
    pairs = query(workspace, "select a_doc_id, b_doc_id from review_queue")
    queued = {doc_id for pair in pairs if truth[pair[0]] == truth[pair[1]] for doc_id in pair}
    return sum(count - 1 for count in Counter(truth[doc_id] for doc_id in queued).values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("-w", "--workspace", type=Path, help="keep the workspace, and reuse its vectors")
    options, run_options = parser.parse_known_args()
    rows = read_rows(options.corpus)
    with tempfile.TemporaryDirectory() as scratch:
        workspace = options.workspace or Path(scratch) / "workspace"
        cost = run_neardup(write_corpus(rows, Path(scratch) / "corpus.jsonl"), workspace, *run_options)
        result = score(rows, kept_ids(workspace))
        print(
            f"{len(rows)} documents: {result.dropped} dropped, {result.lost} lost, {result.left} left "
            f"({left_in_review(rows, workspace)} of them in review); {cost.seconds:.0f} s, {cost.gigabytes:.1f} GB"
        )


if __name__ == "__main__":
    main()
