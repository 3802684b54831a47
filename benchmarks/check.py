"""Times `check` on documents held out of a corpus, and compares its answers with the build that then takes them in.

Usage: python benchmarks/check.py CORPUS.jsonl [--documents 300] [--in-turn 30] [-w DIR] [-- OPTIONS FOR neardup run]
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from measuring import TRUTH_COLUMNS, Row, passages, query, read_rows, run_neardup, write_corpus
from neardup import Answer, Checker
from neardup.checking.answers import NO_MATCH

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


def hold_out(rows: list[Row], count: int) -> tuple[list[Row], list[Row]]:
    """The corpus, and the documents to check. Those come in keeper order, so both sides keep the same one of two."""
    chosen = set(random.Random(1).sample(range(len(rows)), count))
    held = [{name: value for name, value in rows[place].items() if name not in TRUTH_COLUMNS} for place in chosen]
    held.sort(key=lambda row: (not row.get("created_at"), row.get("created_at") or "", row["doc_id"]))
    return [row for place, row in enumerate(rows) if place not in chosen], held


def timed(checker: Checker, documents: list[Row]) -> tuple[list[Answer], float]:
    """The answers to one call, and its processor time in milliseconds."""
    started = time.process_time()
    return checker.check_many(documents), 1000 * (time.process_time() - started)


def check_all(workspace: Path, documents: list[Row], warm_up: list[Row], in_turn: int) -> list[Answer]:
    """Check the documents together, and some again in turn. The warm-up sends documents of the corpus again."""
    started = time.process_time()
    with Checker(workspace) as checker:
        checker.check_many(warm_up)
        print(f"Open, and plan the SQL: {time.process_time() - started:.1f} s")
        answers, spent = timed(checker, documents)
    alone = [row for row, answer in zip(documents, answers, strict=True) if answer.reason == NO_MATCH]
    print(f"check_many, {len(answers) - len(alone)} of {len(answers)} with a match: {spent / len(answers):.1f} ms each")

    with Checker(workspace) as checker:
        checker.check_many(warm_up)
        singly = [timed(checker, [row]) for row in documents[:in_turn]]
    same = sum(alone_answers == [answer] for (alone_answers, _), answer in zip(singly, answers, strict=False))
    matched = statistics.median([spent for [answer], spent in singly if answer.reason != NO_MATCH] or [0])
    print(f"check, in turn: {same} of {len(singly)} answers the same; with a match, median {matched:.0f} ms")
    with Checker(workspace) as checker:
        checker.check_many(warm_up)
        times = [timed(checker, [row])[1] for row in alone[:100]] or [0]
    median, mean = statistics.median(times), statistics.mean(times)
    print(f"check, {len(times)} with no match: median {median:.1f} ms, mean {mean:.1f} ms")
    return answers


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
    parser.add_argument("--passages", type=int, help="use so many made of its words, a third of them with a neighbour")
    parser.add_argument("--in-turn", type=int, default=30, help="how many of them to check one at a time too")
    parser.add_argument("-w", "--workspace", type=Path, help="keep the workspace, and reuse its vectors")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options, run_options = parser.parse_args(sys.argv[1:split]), [*UNLIMITED_REVIEW, *sys.argv[split + 1 :]]
    rows = read_rows(options.corpus)
    corpus, held = hold_out(passages(rows, options.passages, every=5) if options.passages else rows, options.documents)
    with tempfile.TemporaryDirectory() as folder:
        workspace, path = options.workspace or Path(folder) / "workspace", Path(folder) / "corpus.jsonl"
        run_neardup(write_corpus(corpus, path), workspace, *run_options)
        answers = check_all(workspace, held, corpus[:20], options.in_turn)
        run_neardup(write_corpus(corpus + held, path), workspace, *run_options, "--set", "accept_changes=true")
        report_agreement(answers, workspace)


if __name__ == "__main__":
    main()
