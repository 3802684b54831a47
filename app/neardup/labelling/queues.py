"""Which pairs a labeller has left to label, and which the labellers disagree on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from neardup_udfs.labels import pair_key
from neardup_udfs.labels.store import LABELS, SAMPLING_FIELDS, Record, Store

Pairs = dict[str, Record]

# Enough for a kappa that one slip does not ruin.
SHARED_PAIRS = 30


@dataclass(frozen=True)
class Queue:
    """Pairs by pair_key, in the order to show, and how many the labeller has behind them."""

    done: int
    waiting: Pairs
    second_opinions: Pairs = field(default_factory=dict)


class Labels:
    """The labels in force, arranged for the queues."""

    def __init__(self, store: Store) -> None:
        self.round = store.round
        self.own: dict[str, dict[str, Record]] = defaultdict(dict)
        """Each labeller's latest label, by pair_key and then by labeller."""
        self.adjudications: Pairs = {}
        for record in store.in_force(LABELS):
            if record.get("is_adjudication"):
                self.adjudications[record["pair_key"]] = record
            else:
                self.own[record["pair_key"]][record["labeller"]] = record
        self.own = dict(self.own)

    def votes(self, key: str) -> Counter[str]:
        return Counter(record["verdict"] for record in self.own.get(key, {}).values())

    def is_contested(self, key: str) -> bool:
        """Whether one labeller said yes and another no."""
        votes = self.votes(key)
        return bool(votes[LABELS.yes] and votes[LABELS.no])

    def as_drawn(self, key: str) -> Record:
        """A labelled pair. It keeps the weight of its first weighted label, however many people answer it."""
        records = list(self.own.get(key, {}).values()) or [self.adjudications[key]]
        drawn = next((record for record in records if record.get("weight") is not None), records[0])
        fields = ("pair_key", "a_doc_id", "b_doc_id", "a_text", "b_text", *SAMPLING_FIELDS)
        return {name: drawn.get(name) for name in fields}

    def to_label(self, sample: Pairs, labeller: str) -> Queue:
        """First what others have labelled in this round, until enough is shared to measure agreement."""
        this_round = {
            key: {name for name, record in answers.items() if record["round"] == self.round}
            for key, answers in self.own.items()
        }
        mine = {key for key, names in this_round.items() if labeller in names}
        # Keys are hashes, so someone who stops early has still checked a random subset.
        theirs = sorted(key for key, names in this_round.items() if names and key not in mine)
        theirs.sort(key=lambda key: -len(this_round[key]))
        wanted = max(0, SHARED_PAIRS - sum(len(this_round[key]) > 1 for key in mine))
        fresh = {key: row for key, row in sample.items() if key not in self.own}
        # When a round has too few pairs to draw, earlier ones are labelled again under the clearer rule.
        short = SHARED_PAIRS - len(mine) - len(theirs) - len(fresh) if self.round > 1 else 0
        again = sorted(key for key, names in this_round.items() if not names)[: max(0, short)]
        waiting = self._pairs(theirs[:wanted]) | fresh | self._pairs(again)
        optional = self._pairs(key for key in theirs[wanted:] if len(self.own[key]) == 1)
        return Queue(len(mine), waiting, optional)

    def to_adjudicate(self) -> Queue:
        """The ties that nobody has settled."""
        tied = [key for key in sorted(self.own) if 0 < self.votes(key)[LABELS.yes] == self.votes(key)[LABELS.no]]
        waiting = self._pairs(key for key in tied if key not in self.adjudications)
        return Queue(len(tied) - len(waiting), waiting)

    def _pairs(self, keys: Iterable[str]) -> Pairs:
        return {key: self.as_drawn(key) for key in keys}


def by_key(sample: Iterable[Mapping[str, Any]]) -> Pairs:
    pairs: Pairs = {}
    for row in sample:
        key = pair_key(row["a_text"], row["b_text"])
        pair = {**row, "pair_key": key}
        # DuckDB may hand over decimals, which JSON has no spelling for.
        for name, convert in (("weight", float), ("population", int), ("a_doc_id", str), ("b_doc_id", str)):
            pair[name] = None if row.get(name) is None else convert(row[name])
        pairs.setdefault(key, pair)
    return pairs
