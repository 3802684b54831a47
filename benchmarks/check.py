"""Times `check` on documents held out of a corpus, and compares its answers with the build that then takes them in.

Usage: python benchmarks/check.py CORPUS.jsonl [--documents 300] [-w DIR] [-- OPTIONS FOR neardup run]
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from measuring import TRUTH_COLUMNS, Row, query, read_rows, run_neardup, write_corpus
from neardup import Answer, Checker

SHORT_CHARACTERS = 1000
# With a limit on the queue, a pair could be in review and not listed.
UNLIMITED_REVIEW = ("--set", "review_limit=100000000")

_OUTCOMES = """
with in_review as (
    select unnest([a_doc_id, b_doc_id]) as doc_id from review_queue
    union
    select unnest([a_doc_id, b_doc_id]) from document_decisions where decision = 'review'
)
select
    doc_id,
    case when fate != 'kept' then 'duplicate' when doc_id in (from in_review) then 'review' else 'new' end,
    canonical_id
from item_fates
where level = 'document'
"""


@dataclass(frozen=True)
class Timed:
    """An answer, with its wall-clock and processor milliseconds."""

    answer: Answer
    characters: int
    wall: float
    processor: float


def hold_out(rows: list[Row], count: int) -> tuple[list[Row], list[Row]]:
    """The corpus, and the documents to check. Those come in keeper order, so both sides keep the same one of two."""
    chosen = set(random.Random(1).sample(range(len(rows)), count))
    held = [{name: value for name, value in rows[place].items() if name not in TRUTH_COLUMNS} for place in chosen]
    held.sort(key=lambda row: (not row.get("created_at"), row.get("created_at") or "", row["doc_id"]))
    return [row for place, row in enumerate(rows) if place not in chosen], held


def check_all(workspace: Path, documents: list[Row], warm_up: list[Row]) -> list[Timed]:
    """Check the documents as one stream. The warm-up sends documents of the corpus again, which changes nothing."""
    timed = []
    started = time.perf_counter()
    with Checker(workspace) as checker:
        checker.check(warm_up[0])
        print(f"Open and answer once: {time.perf_counter() - started:.1f} s")
        for document in warm_up[1:]:
            checker.check(document)
        for document in documents:
            wall, processor = time.perf_counter(), time.process_time()
            answer = checker.check(document)
            spent = 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - processor)
            timed.append(Timed(answer, len(document["text"]), *spent))
    return timed


def report_times(timed: list[Timed]) -> None:
    """Print the median and the ninth decile."""
    short = [each for each in timed if each.characters <= SHORT_CHARACTERS]
    groups = {"All": timed, f"Up to {SHORT_CHARACTERS:,} characters": short}
    for verdict in ("duplicate", "new", "review"):
        groups[f"  of those, {verdict}"] = [each for each in short if each.answer.verdict == verdict]
    for label, group in groups.items():
        if len(group) > 1:
            walls = [each.wall for each in group]
            print(
                f"{label} ({len(group)} documents): median {statistics.median(walls):.0f} ms, "
                f"ninth decile {statistics.quantiles(walls, n=10)[-1]:.0f} ms, "
                f"median processor time {statistics.median(each.processor for each in group):.0f} ms"
            )


def report_agreement(answers: list[Answer], workspace: Path) -> None:
    """Print how the answers compare with what the build in a workspace did."""
    built = {doc_id: (verdict, keeper_id) for doc_id, verdict, keeper_id in query(workspace, _OUTCOMES)}
    outcomes = Counter((answer.verdict, built[answer.doc_id][0]) for answer in answers)
    same = sum(count for (said, done), count in outcomes.items() if said == done)
    print(f"Same verdict as the next build: {same} of {len(answers)} ({same / len(answers):.1%})")
    for (said, done), count in sorted(outcomes.items()):
        print(f"  check {said:9}  build {done:9}  {count}")
    same_keeper = sum(built[answer.doc_id] == ("duplicate", answer.keeper_id) for answer in answers)
    print(f"Same keeper: {same_keeper} of {outcomes['duplicate', 'duplicate']} duplicates")


def main() -> None:
    """Build, check, and build again."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with doc_id and text")
    parser.add_argument("--documents", type=int, default=300)
    parser.add_argument("-w", "--workspace", type=Path, help="keep the workspace, and reuse its vectors")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options, run_options = parser.parse_args(sys.argv[1:split]), [*UNLIMITED_REVIEW, *sys.argv[split + 1 :]]
    corpus, held = hold_out(read_rows(options.corpus), options.documents)
    with tempfile.TemporaryDirectory() as folder:
        workspace, path = options.workspace or Path(folder) / "workspace", Path(folder) / "corpus.jsonl"
        run_neardup(write_corpus(corpus, path), workspace, *run_options)
        timed = check_all(workspace, held, corpus[:5])
        report_times(timed)
        run_neardup(write_corpus(corpus + held, path), workspace, *run_options, "--set", "accept_changes=true")
        report_agreement([each.answer for each in timed], workspace)


if __name__ == "__main__":
    main()
