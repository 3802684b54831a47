"""Reads one document's answer off the project's decisions, judging no more neighbours than it needs."""

from collections.abc import Callable

from neardup.checking.answers import Answer, Verdict
from neardup.checking.corpus import Arrival, Record
from neardup.checking.grouping import Grouper
from neardup.checking.judging import Judge
from neardup.checking.retrieval import Neighbour, Neighbourhood

# A round of judging costs about as much as this many pairs do.
_PAIRS_A_ROUND = 24


class Hearing:
    """Rivals alone settle whether a document is a duplicate. Other neighbours matter until a pair is in review."""

    def __init__(self, arrival: Arrival, near: Neighbourhood, judge: Judge, grouper: Grouper) -> None:
        self._arrival, self._near, self._judge = arrival, near, judge
        self._waiting = list(near.neighbours)
        self._kept = {other["chunk_id"] for each in near.neighbours for _, other in each.pairs if other["is_kept"]}
        self._verdicts: list[Record] = []
        self.decisions: list[Record] = []

        # A mirror is nearly always a duplicate or in review, and then nothing else needs judging.
        self._hear(0 if near.has_mirror else _PAIRS_A_ROUND)
        self.placement = grouper.place(arrival, self.decisions)
        limit = _PAIRS_A_ROUND
        while self._waiting and not self.placement.keeper_id and not self._doubts():
            limit *= 4
            self._hear(limit)

    @property
    def dropped_chunks(self) -> set[str]:
        """Its chunks that a kept chunk would stand in for."""
        return {self._own_chunk(pair) for pair in self._with_kept("merge")}

    def answer(self, given_id: Callable[[str], str]) -> Answer:
        """The answer, with ids as `given_id` spells them."""
        doc_id, placement = given_id(self._arrival.doc_id), self.placement

        def about(other: str, pair: Record, verdict: Verdict, reason: str | None = None) -> Answer:
            return Answer(doc_id, verdict, given_id(other), pair["score"], pair["rung"], reason or pair["reason"])

        if placement.keeper_id:
            return about(placement.keeper_id, placement.matches[placement.keeper_id], "duplicate")
        if placement.is_crowded and not placement.copies:
            other, pair = next(iter(placement.matches.items()))
            return about(other, pair, "review", "its group would have more distinct texts than max_group_size")
        if doubts := self._doubts():
            pair = max(doubts, key=lambda pair: ("a_chunk" not in pair, pair["score"], self._other(pair)))
            return about(self._other(pair), pair, "review")
        return Answer(doc_id, "new", None, None, None, self._why_new(given_id))

    def _hear(self, limit: int) -> None:
        """Judge every rival that waits, and others up to a number of pairs."""
        chosen: list[Neighbour] = []
        while self._waiting and (limit > 0 or self._waiting[0].is_rival):
            chosen.append(self._waiting.pop(0))
            limit -= len(chosen[-1].pairs)
        if chosen:
            verdicts, decisions = self._judge.hear(self._arrival, self._near, chosen)
            self._verdicts += verdicts
            self.decisions += decisions

    def _doubts(self) -> list[Record]:
        """As in `review_queue`, a pair of chunks waits only while both would be kept."""
        dropped = self.dropped_chunks
        chunks = [pair for pair in self._with_kept("review") if self._own_chunk(pair) not in dropped]
        return chunks + [pair for pair in self.decisions if pair["decision"] == "review"]

    def _with_kept(self, decision: str) -> list[Record]:
        pairs = [pair for pair in self._verdicts if pair["decision"] == decision]
        return [pair for pair in pairs if {pair["a_chunk"], pair["b_chunk"]} & self._kept]

    def _why_new(self, given_id: Callable[[str], str]) -> str:
        if self.placement.copies:
            return f"it would be kept, and its duplicate {given_id(self.placement.copies[0])} dropped"
        if self.placement.matches:
            return f"it matches {given_id(next(iter(self.placement.matches)))}, but could not join a group with it"
        decisions = {self._other(pair): pair for pair in self.decisions}
        if rival := next((each.doc_id for each in self._near.neighbours if each.doc_id in decisions), None):
            excluded = [pair for pair in self._verdicts if pair["decision"] == "exclude" and self._other(pair) == rival]
            is_explained = decisions[rival]["decision"] != "distinct" or not excluded
            cause = (
                decisions[rival] if is_explained else max(excluded, key=lambda pair: (pair["score"], pair["reason"]))
            )
            return f"it resembles {given_id(rival)}, but {cause['reason']}"
        if dropped := self.dropped_chunks:
            return f"no document matches it whole, but others have {len(dropped)} of its chunks"
        return "no document matches it"

    def _other(self, pair: Record) -> str:
        return str(pair["b_doc_id" if pair["a_doc_id"] == self._arrival.doc_id else "a_doc_id"])

    def _own_chunk(self, pair: Record) -> str:
        return str(pair["a_chunk" if pair["a_doc_id"] == self._arrival.doc_id else "b_chunk"])
