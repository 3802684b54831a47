"""Which pairs a labeller has left to answer in each mode."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from neardup.labelling.work import ADJUDICATE, REVIEW, SAMPLE, LabellingWork
from neardup_udfs.labels import pair_key
from neardup_udfs.labels.store import LABELS, OVERRIDES, SAMPLING_FIELDS, UNSURE, Kind, Record, Store

Pairs = dict[str, Record]
_Answers = dict[str, dict[str, Record]]


@dataclass(frozen=True)
class Queue:
    """Pairs by pair_key, in the order to show, and how many the labeller has behind them."""

    done: int
    waiting: Pairs
    second_opinions: Pairs = field(default_factory=dict)


class Queues:
    def __init__(self, work: LabellingWork, labeller: str) -> None:
        self._labeller = labeller
        self._sample = _by_key(work.sample)
        self._review = _by_key(work.review)

    def read(self, store: Store) -> dict[str, Queue]:
        labels, overrides = _answers(store, LABELS), _answers(store, OVERRIDES)
        return {
            SAMPLE: self._to_sample(labels),
            ADJUDICATE: self._to_adjudicate(labels),
            REVIEW: self._to_review(labels, overrides),
        }

    def _to_sample(self, labels: _Answers) -> Queue:
        fresh = {key: row for key, row in self._sample.items() if key not in labels}
        seen_by_others = {
            key: _as_first_drawn(row, labels[key].values())
            for key, row in self._sample.items()
            if key in labels and self._labeller not in labels[key]
        }
        # Keys are hashes, so someone who stops early has still checked a random subset.
        second_opinions = {
            key: next(iter(labels[key].values()))
            for key in sorted(labels.keys() - self._sample.keys())
            if len(labels[key]) == 1 and self._labeller not in labels[key]
        }
        waiting = fresh | seen_by_others
        return Queue(len(self._sample) - len(waiting), waiting, second_opinions)

    def _to_adjudicate(self, labels: _Answers) -> Queue:
        done, waiting = 0, {}
        for key, answers in sorted(labels.items()):
            others = [record for labeller, record in answers.items() if labeller != self._labeller]
            votes = Counter(record["verdict"] for record in others)
            if not 0 < votes[LABELS.yes] == votes[LABELS.no]:
                continue
            if self._labeller not in answers:
                waiting[key] = _as_first_drawn(others[0], others)
            # Someone who was outvoted by the other two did not settle their tie.
            elif answers[self._labeller]["sequence"] > max(record["sequence"] for record in others):
                done += 1
        return Queue(done, waiting)

    def _to_review(self, labels: _Answers, overrides: _Answers) -> Queue:
        done, waiting = 0, {}
        for key, row in self._review.items():
            decisions = overrides.get(key, {})
            if self._labeller in decisions:
                done += 1
            elif self._labeller not in labels.get(key, {}) and all(
                record["verdict"] == UNSURE for record in decisions.values()
            ):
                waiting[key] = row
        return Queue(done, waiting)


def _by_key(rows: Iterable[Mapping[str, Any]]) -> Pairs:
    pairs: Pairs = {}
    for row in rows:
        key = pair_key(row["a_text"], row["b_text"])
        pair = {**row, "pair_key": key}
        # DuckDB may hand over decimals, which JSON has no spelling for.
        for name, convert in (("weight", float), ("population", int), ("a_doc_id", str), ("b_doc_id", str)):
            pair[name] = None if row.get(name) is None else convert(row[name])
        pairs.setdefault(key, pair)
    return pairs


def _answers(store: Store, kind: Kind) -> _Answers:
    """The answers in force, by pair_key and then by labeller."""
    answers: _Answers = defaultdict(dict)
    for (key, labeller), record in store.current(kind).items():
        answers[key][labeller] = record
    return dict(answers)


def _as_first_drawn(pair: Record, earlier: Iterable[Record]) -> Record:
    """A pair keeps the weight of its first weighted label, however many people answer it."""
    drawn = next((record for record in earlier if record.get("weight") is not None), pair)
    return pair | {name: drawn.get(name) for name in SAMPLING_FIELDS}
