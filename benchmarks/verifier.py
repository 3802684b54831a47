"""Measures the verifier on passages that each have a faithful and a changed rewrite. Those in data/ are model-written.

python benchmarks/verifier.py benchmarks/data/rewrites.jsonl CACHE_FILE [--model NAME]
"""

import argparse
import json
import time
from pathlib import Path

import yaml

from neardup_udfs.verifying import Verifier

DEFAULTS = yaml.safe_load((Path(__file__).parents[1] / "dbt_project.yml").read_text())["vars"]["neardup_defaults"]
FLOORS = (0.98, 0.99, DEFAULTS["min_entailment"])


def lowest(verifier: Verifier, pairs: list[tuple[str, str]], *, may_omit: bool = False) -> list[float]:
    return [found.entailment if found else 1.0 for found in verifier.weakest(pairs, min(FLOORS), may_omit=may_omit)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rewrites", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--model", default=DEFAULTS["verifier_model"])
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.rewrites.read_text(encoding="utf-8").splitlines()]
    verifier = Verifier(arguments.model, arguments.cache, threads=1)
    for form in ("changed", "faithful"):
        one_way = lowest(verifier, [(row[form], row["original"]) for row in rows])
        standing = [(row, score) for row, score in zip(rows, one_way, strict=True) if score >= min(FLOORS)]
        for definition, may_omit in (("same_facts", False), ("nothing_new", True)):
            back = lowest(verifier, [(row["original"], row[form]) for row, _ in standing], may_omit=may_omit)
            scores = [(row, min(score, other)) for (row, score), other in zip(standing, back, strict=True)]
            counts = ", ".join(f"{sum(score >= floor for _, score in scores)} at {floor}" for floor in FLOORS)
            print(f"{definition}: of {len(rows)} {form}, these pass: {counts}", flush=True)
            for row, score in scores:
                if form == "changed" and score >= DEFAULTS["min_entailment"]:
                    print(f"  {row['kind']}, {score}: {row['changed']}", flush=True)
    print(f"{verifier.scored} sentences scored in {time.process_time():.0f} s of CPU time, loading included")


if __name__ == "__main__":
    main()
