"""Measures on pairs that people labelled.

    python benchmarks/labelled_pairs.py rungs PAIRS.jsonl.gz    precision and recall of each rung and rule
    python benchmarks/labelled_pairs.py score PAIRS.jsonl.gz    average precision of the learned score, out of fold
    python benchmarks/labelled_pairs.py kappa RATINGS.jsonl.gz  the SQL's kappa against scikit-learn's

Rows have text_a, text_b and label. For kappa, they have a score from 0 to 4 in each annotator_* column.
"""

import argparse
import json
import tempfile
from pathlib import Path

from sklearn.metrics import average_precision_score, cohen_kappa_score

from measuring import Row, query, read_rows, run_neardup, write_corpus

DUPLICATE_SCORE = 3
CUTOFFS = (0.75, 0.85, 0.9, 0.95)


def run_pairs(rows: list[Row], labels: list[Row], scratch: Path, *options: str, key: str = "chunk_id") -> Path:
    """Run on the pairs' texts, with their labels. `key` makes each text a chunk or a document."""
    texts = sorted({row[side] for row in rows for side in ("text_a", "text_b")})
    corpus = write_corpus(({key: str(n), "text": text} for n, text in enumerate(texts)), scratch / "corpus.jsonl")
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


def score(rows: list[Row], scratch: Path) -> None:
    rows = [row for row in rows if row["text_a"] != row["text_b"]]
    labels = [label(row, row["pair_id"], bool(row["label"])) for row in rows]
    workspace = run_pairs(rows, labels, scratch, "--definition", "same_story", key="doc_id")
    # A build scores each pair with weights that were fitted without the labels of its fold.
    sql = """
        select is_duplicate, score, document_scores.cosine, overlap.jaccard
        from whole_labels
        inner join document_scores using (a_doc_id, b_doc_id)
        inner join whole_pairs using (a_doc_id, b_doc_id)
    """
    truths, *scores = zip(*query(workspace, sql), strict=True)
    print(f"{len(rows)} pairs that are not identical; {len(truths)} distinct ones scored, {sum(truths)} duplicates")
    for name, values in zip(("learned score", "cosine", "Jaccard of word pairs"), scores, strict=True):
        print(f"{name}: average precision {average_precision_score(truths, values):.3f}")


def kappa(rows: list[Row], scratch: Path) -> None:
    raters = {name: [row[name] >= DUPLICATE_SCORE for row in rows] for name in rows[0] if name.startswith("annotator_")}
    labels = [label(row, name, answers[at]) for name, answers in raters.items() for at, row in enumerate(rows)]
    workspace = run_pairs(rows, labels, scratch, "--quick")
    for a, b, ours in query(workspace, "select a_labeller, b_labeller, kappa from labeller_agreement order by all"):
        print(f"{a} and {b}: {ours:.6f}, scikit-learn {cohen_kappa_score(raters[a], raters[b]):.6f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    measures = {"rungs": rungs, "score": score, "kappa": kappa}
    parser.add_argument("measure", choices=measures)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--keep", type=Path, help="an existing folder in which to keep the workspace")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measures[options.measure](read_rows(options.pairs), options.keep or Path(folder))


if __name__ == "__main__":
    main()
