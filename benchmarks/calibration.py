"""Answers rounds of `neardup sample` from a corpus's truth, and sets the estimated error rates beside the true ones.

python benchmarks/calibration.py CORPUS.jsonl.gz [--rounds 2] [-w DIR]
"""

import argparse
import csv
import tempfile
from pathlib import Path

from measuring import NEARDUP, measure, query, read_rows, run_neardup, write_corpus
from quality import kept_ids, score, truth_of


def answer(sample: Path, truth: dict[str, str]) -> int:
    """Fill in a sample as a labeller who knows the truth would."""
    with sample.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with sample.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        for row in rows:
            same = truth[row["a_doc_id"]] == truth[row["b_doc_id"]]
            writer.writerow(row | {"labeller": "truth", "is_duplicate": "yes" if same else "no"})
    return len(rows)


def _percent(share: float | None) -> str:
    return "unknown" if share is None else f"{share:.1%}"


def print_rates(workspace: Path, truth: dict[str, str]) -> None:
    """The estimate, its interval and the truth, for each cutoff and each kind of small edit."""
    sql = """
        select stratum_kind, band_lower, pair_strata.edit_kind, a_doc_id, b_doc_id
        from pair_strata inner join verdicts using (pair_id) where is_candidate and pair_strata.level = 'chunk'
    """
    pairs = [(kind, band, edit, truth[a] == truth[b]) for kind, band, edit, a, b in query(workspace, sql)]
    banded = [(band, same) for kind, band, _, same in pairs if kind == "band"]
    duplicates = sum(same for _, same in banded)
    columns = "false_merge_rate, false_merge_low, false_merge_high, false_miss_rate, false_miss_low, false_miss_high"
    for cutoff, *estimates in query(workspace, f"select cutoff, {columns} from cutoff_tradeoffs order by cutoff"):
        above = [same for band, same in banded if band >= cutoff]
        true_merge = _percent(1 - sum(above) / len(above) if above else None)
        true_miss = _percent(1 - sum(above) / duplicates if duplicates else None)
        print(
            "  cutoff {}: {} pairs; false merges {} ({} to {}), truly {}; false misses {} ({} to {}), truly {}".format(
                cutoff, len(above), *map(_percent, estimates[:3]), true_merge, *map(_percent, estimates[3:]), true_miss
            )
        )
    sql = "select edit_kind, labelled, false_merge_rate, false_merge_bound, is_released from edit_kinds order by 1"
    for name, labelled, rate, bound, is_released in query(workspace, sql):
        of_kind = [same for kind, _, edit, same in pairs if kind == "edit" and edit == name]
        print(
            f"  {name}: {len(of_kind)} pairs, {labelled} labelled; false merges {_percent(rate)} (at most "
            f"{_percent(bound)}), truly {_percent(1 - sum(of_kind) / len(of_kind))}; "
            f"{'merges' if is_released else 'waits'}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("-w", "--workspace", type=Path, help="keep the workspace, and reuse its vectors")
    options = parser.parse_args()
    rows = read_rows(options.corpus)
    truth = truth_of(rows)
    with tempfile.TemporaryDirectory() as scratch:
        workspace = options.workspace or Path(scratch) / "workspace"
        corpus = write_corpus(rows, Path(scratch) / "corpus.jsonl")
        run_neardup(corpus, workspace)
        for number in range(1, options.rounds + 1):
            sample = Path(scratch) / f"round-{number}.csv"
            measure([*NEARDUP, "sample", "-w", workspace, "--to", sample])
            labels = answer(sample, truth)
            run_neardup(corpus, workspace, "--labels", sample)
            result = score(rows, kept_ids(workspace))
            print(f"Round {number}, {labels} labels: {result.lost} lost, {result.left} left")
            print(f"  {query(workspace, 'select explanation from calibration_card')[0][0]}")
            print_rates(workspace, truth)


if __name__ == "__main__":
    main()
