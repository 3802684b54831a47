"""Which pairs a labeller has left to label, and which the labellers disagree on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from neardup_udfs.labels import pair_key
from neardup_udfs.labels.store import LABELS, SAMPLING_FIELDS, UNSURE, Record, Store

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
        self._lines: dict[str, list[Record]] = defaultdict(list)
        for record in store.history(LABELS):
            self._lines[record["pair_key"]].append(record)

    def has_seen(self, key: str) -> bool:
        """Whether the pair was ever labelled, if only with a label that was withdrawn."""
        return key in self._lines

    def judges(self, key: str) -> set[str]:
        """Who said yes or no to a pair in this round. Agreement counts no others."""
        answers = self.own.get(key, {}).items()
        return {name for name, record in answers if record["round"] == self.round and record["verdict"] != UNSURE}

    def is_answered(self, key: str, labeller: str) -> bool:
        """Whether a labeller has given any answer to a pair in this round."""
        return self.own.get(key, {}).get(labeller, {}).get("round") == self.round

    def votes(self, key: str) -> Counter[str]:
        return Counter(record["verdict"] for record in self.own.get(key, {}).values())

    def is_contested(self, key: str) -> bool:
        """Whether one labeller said yes and another no."""
        votes = self.votes(key)
        return bool(votes[LABELS.yes] and votes[LABELS.no])

    def as_drawn(self, key: str) -> Record:
        """A labelled pair. It keeps the weight of its first weighted label, however many people answer it."""
        records = list(self.own.get(key, {}).values()) or self._lines[key][::-1]
        drawn = next((record for record in records if record.get("weight") is not None), records[0])
        fields = ("pair_key", "a_doc_id", "b_doc_id", "a_text", "b_text", *SAMPLING_FIELDS)
        return {name: drawn.get(name) for name in fields}

    def to_label(self, sample: Pairs, labeller: str, built: frozenset[int] = frozenset()) -> Queue:
        """First what others have labelled in this round, until enough is shared to measure agreement.

        `built` numbers the labels that the last build read. It left their pairs out of the sample, so those that were
        withdrawn since are asked again from the log.
        """
        judges = {key: self.judges(key) for key in self.own}
        mine = {key for key in self.own if self.is_answered(key, labeller)}
        # Keys are hashes, so someone who stops early has still checked a random subset.
        theirs = sorted(key for key, names in judges.items() if names and key not in mine)
        theirs.sort(key=lambda key: -len(judges[key]))
        wanted = max(0, SHARED_PAIRS - sum(labeller in judges[key] and len(judges[key]) > 1 for key in mine))
        was_built = (key for key, lines in self._lines.items() if any(line["sequence"] in built for line in lines))
        fresh = self._pairs(key for key in was_built if key not in self.own)
        fresh |= {key: row for key, row in sample.items() if key not in self.own}
        # When a round has too few pairs to draw, earlier ones are labelled again under the clearer rule.
        judged = sum(bool(names) for names in judges.values())
        short = SHARED_PAIRS - judged - len(fresh) if self.round > 1 else 0
        earlier = (key for key, answers in self.own.items() if not any(self.is_answered(key, name) for name in answers))
        waiting = self._pairs(theirs[:wanted]) | fresh | self._pairs(sorted(earlier)[: max(0, short)])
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
