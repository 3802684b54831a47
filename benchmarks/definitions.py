"""Scores a definition against a corpus's truth column, with labels that the truth answers.

    python benchmarks/definitions.py DEFINITION CORPUS.jsonl.gz... [--rounds 2] [--size 50] [-w DIR] [options of run]

Several corpora are run as one. Each round answers `neardup sample`. Unless the run is --quick, it also sweeps
the cutoff of SemHash's method, which drops a text whose embedding is close to that of one kept before it. SemHash
embeds only a text's opening, so the sweep takes the vector of its first chunk.

A file of rewrites, such as data/rewrites.jsonl, gives three documents a row. A changed one that merges counts as lost.
"""

import argparse
import csv
import random
import tempfile
from pathlib import Path

import numpy as np

from measuring import NEARDUP, TRUTH_COLUMNS, Row, measure, query, read_rows, run_neardup, write_corpus
from quality import score

CUTOFFS = np.arange(70, 100) / 100


def as_documents(rows: list[Row]) -> list[Row]:
    """Documents as they are, and rewrites as three documents each."""
    if "original" not in rows[0]:
        return rows
    return [
        {"doc_id": f"{number}/{place}", "text": row[form], "cluster": f"{number} {form == 'changed'}"}
        for number, row in enumerate(rows)
        for place, form in enumerate(("original", "faithful", "changed"))
    ]


def answer(workspace: Path, file: Path, truth: dict[str, str], size: int | None) -> int:
    """Draw a sample and fill it in. Gives its size."""
    measure([*NEARDUP, "sample", "-w", workspace, "--to", file, *(["--size", str(size)] if size else [])])
    with file.open(encoding="utf-8-sig", newline="") as drawn:
        reader = csv.DictReader(drawn)
        rows = list(reader)
    with file.open("w", encoding="utf-8", newline="") as answered:
        writer = csv.DictWriter(answered, reader.fieldnames or [])
        writer.writeheader()
        for row in rows:
            writer.writerow(row | {"is_duplicate": truth[row["a_doc_id"]] == truth[row["b_doc_id"]]})
    return len(rows)


def described(rows: list[Row], keepers: dict[str, str], truth: dict[str, str]) -> str:
    """What dropping some documents for their keepers does."""
    result = score(rows, truth.keys() - keepers.keys())
    wrong = sum(truth[doc_id] != truth[keeper] for doc_id, keeper in keepers.items())
    copies = len(truth) - len(set(truth.values()))
    return (
        f"{result.dropped} dropped, {wrong} wrongly ({wrong / max(1, result.dropped):.1%}); "
        f"{(result.dropped - wrong) / max(1, copies):.1%} of {copies} copies; {result.lost} lost, {result.left} left"
    )


def by_cosine(rows: list[Row], workspace: Path, truth: dict[str, str]) -> None:
    """Print the cutoff with the most right drops less wrong ones, and the lowest with at most 4% wrong."""
    sql = "select doc_id, arg_min(vector, ordinal) from chunk_places join text_vectors using (text_hash) group by all"
    openings = dict(query(workspace, sql))
    vectors = np.array([openings[doc_id] for doc_id in truth])
    cosines, ids, results = vectors @ vectors.T, list(truth), []
    for cutoff in CUTOFFS:
        is_kept, keepers = np.zeros(len(rows), bool), {}
        for place, doc_id in enumerate(ids):
            nearest = int(np.argmax(np.where(is_kept, cosines[place], -1)))
            is_kept[place] = not (is_kept[nearest] and cosines[place, nearest] >= cutoff)
            if not is_kept[place]:
                keepers[doc_id] = ids[nearest]
        results.append((cutoff, keepers, sum(truth[doc_id] != truth[keeper] for doc_id, keeper in keepers.items())))
    best = max(results, key=lambda result: len(result[1]) - 2 * result[2])
    careful = [result for result in results if result[2] <= 0.04 * len(result[1])]
    for cutoff, keepers, _ in [best, *careful[:1]]:
        print(f"Cosine alone at {cutoff}: {described(rows, keepers, truth)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("definition")
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--size", type=int, help="the labels of one round")
    parser.add_argument("--half", type=int, metavar="SEED", help="take a random half of the rows")
    parser.add_argument("-w", "--workspace", type=Path, help="keep the workspace, and reuse its vectors")
    options, run_options = parser.parse_known_args()
    csv.field_size_limit(2**31 - 1)
    rows = [row for path in options.corpora for row in as_documents(read_rows(path))]
    if options.half is not None:
        rows = random.Random(options.half).sample(rows, len(rows) // 2)
    rows = [row | {"page_key": next(row[name] for name in TRUTH_COLUMNS if name in row)} for row in rows]
    truth = {row["doc_id"]: row["page_key"] for row in rows}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        workspace, corpus = options.workspace or scratch / "workspace", write_corpus(rows, scratch / "corpus.jsonl")
        run_options += ["--definition", options.definition]
        for number in range(options.rounds + 1):
            file = scratch / f"{number}.csv"
            has_labels = number and answer(workspace, file, truth, options.size)
            run_neardup(corpus, workspace, *run_options, *(["--labels", str(file)] if has_labels else []))
            [(labels,)] = query(workspace, "select count(*) from labelled_pairs")
            keepers = dict(query(workspace, "select dropped_id, canonical_id from dropped where level = 'document'"))
            print(f"{options.definition}, {labels} labels: {described(rows, keepers, truth)}", flush=True)
        [(explanation, is_quick)] = query(workspace, "select explanation, quick from calibration_card, settings")
        print(explanation)
        if not is_quick:
            by_cosine(rows, workspace, truth)


if __name__ == "__main__":
    main()
