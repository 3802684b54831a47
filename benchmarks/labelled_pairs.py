"""Measures on pairs that people labelled.

    python benchmarks/labelled_pairs.py rungs PAIRS.jsonl.gz    precision and recall of each rung and rule
    python benchmarks/labelled_pairs.py kappa RATINGS.jsonl.gz  the SQL's kappa against scikit-learn's

Rows have text_a, text_b and label. For kappa, they have a score from 0 to 4 in each annotator_* column.
"""

import argparse
import json
import tempfile
from pathlib import Path

from sklearn.metrics import cohen_kappa_score

from measuring import Row, query, read_rows, run_neardup, write_corpus

DUPLICATE_SCORE = 3
CUTOFFS = (0.75, 0.85, 0.9, 0.95)


def run_pairs(rows: list[Row], labels: list[Row], scratch: Path, *options: str) -> Path:
    """Run on the pairs' texts, each one a chunk, with their labels."""
    texts = sorted({row[side] for row in rows for side in ("text_a", "text_b")})
    corpus = write_corpus(
        ({"chunk_id": str(n), "text": text} for n, text in enumerate(texts)), scratch / "corpus.jsonl"
    )
    (scratch / "labels.json").write_text(json.dumps(labels))
    run_neardup(corpus, scratch / "workspace", "--labels", scratch / "labels.json", *options)
    return scratch / "workspace"


def label(row: Row, labeller: str, is_duplicate: bool) -> Row:
    return {"a_text": row["text_a"], "b_text": row["text_b"], "labeller": labeller, "is_duplicate": is_duplicate}


def rungs(rows: list[Row], scratch: Path) -> None:
    rows = [row for row in rows if row["text_a"] != row["text_b"]]
    workspace = run_pairs(rows, [label(row, row["pair_id"], bool(row["label"])) for row in rows], scratch)
    # Objections are read before labels waive any, so the labels do not influence what is measured.
    sql = """
        select is_duplicate, pair_strata.is_candidate, pair_strata.rung, pair_strata.score,
            (select list(rule) from objections where (a_chunk, b_chunk) = (pair_strata.a_chunk, pair_strata.b_chunk))
        from label_scores left join pair_strata using (pair_key)
    """
    pairs = query(workspace, sql)
    found = [(truth, rung, score, rules or []) for truth, is_candidate, rung, score, rules in pairs if is_candidate]
    duplicates = sum(pair[0] for pair in pairs)
    print(f"{len(pairs)} pairs that are not identical, {duplicates} of them duplicates")

    def line(name: str, truths: list[bool], wanted: int) -> None:
        precision = f"{sum(truths) / len(truths):.2f}" if truths else "none"
        print(f"{name}: {len(truths)} pairs, precision {precision}, recall {sum(truths) / wanted:.2f}")

    levels = {"lexical": ("lexical", 0.0), **{f"semantic from {cutoff}": ("semantic", cutoff) for cutoff in CUTOFFS}}
    for name, (own_rung, cutoff) in levels.items():
        chosen = [(truth, rules) for truth, rung, score, rules in found if rung == own_rung and score >= cutoff]
        line(f"{name}, before rules", [truth for truth, _ in chosen], duplicates)
        line(f"{name}, after rules", [truth for truth, rules in chosen if not rules], duplicates)
    print("Rules, at finding the candidates that are not duplicates:")
    for rule in query(workspace, "select active_rules from settings")[0][0]:
        line(rule, [not truth for truth, _, _, rules in found if rule in rules], sum(not pair[0] for pair in found))


def kappa(rows: list[Row], scratch: Path) -> None:
    raters = {name: [row[name] >= DUPLICATE_SCORE for row in rows] for name in rows[0] if name.startswith("annotator_")}
    labels = [label(row, name, answers[at]) for name, answers in raters.items() for at, row in enumerate(rows)]
    workspace = run_pairs(rows, labels, scratch, "--quick")
    for a, b, ours in query(workspace, "select a_labeller, b_labeller, kappa from labeller_agreement order by all"):
        print(f"{a} and {b}: {ours:.6f}, scikit-learn {cohen_kappa_score(raters[a], raters[b]):.6f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["rungs", "kappa"])
    parser.add_argument("pairs", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (rungs if options.measure == "rungs" else kappa)(read_rows(options.pairs), Path(folder))


if __name__ == "__main__":
    main()
