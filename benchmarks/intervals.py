"""Simulates rounds of labels on the learned score, and counts how often the card's interval holds the truth.

    python benchmarks/intervals.py WORKSPACE [--trials 100] [--rounds 4] [--size 50]

WORKSPACE is any build under same_thing. Its own SQL draws each sample and sets each threshold, on made-up pairs. Each
trial has another corpus, from clean to one whose surest pairs are wrong 6% of the time. Each round refits the score.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from neardup.runner.overlay import Overlay
from neardup_udfs.common.workspace import Workspace

PAIRS = 3000


def table(size: int, **columns: Any) -> pa.Table:
    """A column that is given as one value has it in every row."""
    return pa.table({name: [value] * size if np.isscalar(value) else value for name, value in columns.items()})


def trial(overlay: Overlay, seed: int, rounds: int, size: int) -> Iterator[dict[str, bool]]:
    """After each round that gives a threshold, whether its interval and its bound hold."""
    random = np.random.default_rng(seed)
    odds = np.where(random.random(PAIRS) < 0.3, random.normal(4, 2, PAIRS), random.normal(-4, 2, PAIRS))
    is_duplicate = random.random(PAIRS) < (1 - random.uniform(0, 0.06)) / (1 + np.exp(-odds))
    keys, labels = [f"{seed}-{number}" for number in range(PAIRS)], list[dict[str, Any]]()
    overlay.replace("passages", table(PAIRS, passage_id=keys, doc_id=keys))

    def rows(name: str, rest: str = "") -> list[dict[str, Any]]:
        return list(overlay.connection.sql(f"from {overlay.after(name)} {rest}").to_arrow_table().to_pylist())

    for number in range(rounds + 1):
        scores = 1 / (1 + np.exp(-odds - random.normal(0, 1 / (number + 1), PAIRS)))
        scored = table(
            PAIRS, pair_key=keys, a_doc_id=keys, b_doc_id=keys, score=scores, is_for_score=True, is_eligible=True
        )
        overlay.replace("document_scores", scored)
        strata = overlay.connection.sql(
            f"select * replace (pair_key as a_chunk, pair_key as b_chunk), 'document' as level "
            f"from {overlay.after('document_strata')}"
        )
        overlay.replace("pair_strata", strata.to_arrow_table())
        given = [label | {"score": scores[label["number"]]} for label in labels] or [{"score": 0.5}]
        overlay.replace("label_scores", pa.Table.from_pylist([label | {"level": "document"} for label in given]))

        [card] = rows("thresholds", "where score_name = 'learned'")
        if card["merge_threshold"]:
            merges = scores >= card["merge_threshold"]
            of_score = 1 - is_duplicate[merges].mean()
            merges[[label["number"] for label in labels if not label["is_duplicate"]]] = False
            made = 1 - is_duplicate[merges].mean()
            yield {
                "the 95% interval holds the false-merge rate of the score": (
                    card["false_merge_low"] <= of_score <= card["false_merge_high"]
                ),
                "the 95% interval holds that of the merges made": (
                    card["false_merge_low"] <= made <= card["false_merge_high"]
                ),
                "the merges made are within the one-sided 95% bound": made <= card["false_merge_bound"],
            }
        drawn = rows("label_sample", f"order by place limit {size}") if number < rounds else []
        counts = Counter(row["stratum"] for row in drawn)
        for row in drawn:
            place = int(row["pair_key"].split("-")[1])
            labels.append(
                {"number": place, "pair_key": row["pair_key"], "is_duplicate": bool(is_duplicate[place])}
                | {"weight": row["population"] / counts[row["stratum"]], "design": str(number), "is_counted": True}
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--size", type=int, default=50)
    options = parser.parse_args()
    with Overlay(Workspace(options.workspace.absolute())) as overlay:
        cards = [card for seed in range(options.trials) for card in trial(overlay, seed, options.rounds, options.size)]
    print(f"{len(cards)} of {options.trials * options.rounds} rounds gave a threshold.")
    for claim in cards[0] if cards else ():
        print(f"{np.mean([card[claim] for card in cards]):.1%}: {claim}")


if __name__ == "__main__":
    main()
