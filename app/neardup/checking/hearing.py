"""Reads one document's answer off the project's decisions, judging no more neighbours than it needs."""

from collections.abc import Callable

from neardup.checking.answers import Answer, Verdict
from neardup.checking.corpus import Arrival, Record
from neardup.checking.judging import Judge
from neardup.checking.retrieval import Neighbourhood


class Hearing:
    """A duplicate is settled by its rivals alone. Other neighbours matter only until one pair is in review."""

    def __init__(self, arrival: Arrival, near: Neighbourhood, judge: Judge) -> None:
        self._arrival, self._near, self._judge = arrival, near, judge
        self._verdicts: list[Record] = []
        self._members: list[Record] = []
        self._is_crowded = False
        self.decisions: list[Record] = []
        self._hear(near.rivals + near.holders)
        if any(pair["decision"] == "merge" for pair in self.decisions):
            self._members, self._is_crowded = judge.group(arrival, self.decisions)

    @property
    def keeper_id(self) -> str | None:
        """The document that would be kept in its place."""
        keepers = [member["doc_id"] for member in self._members if member["is_canonical"]]
        return next((doc_id for doc_id in keepers if doc_id != self._arrival.doc_id), None)

    @property
    def dropped_chunks(self) -> set[str]:
        """Its chunks that a kept chunk would stand in for."""
        return {self._own_chunk(pair) for pair in self._with_kept("merge")}

    def answer(self, given_id: Callable[[str], str]) -> Answer:
        """The answer, with ids as `given_id` spells them."""
        doc_id = given_id(self._arrival.doc_id)

        def about(pair: Record, verdict: Verdict, reason: str) -> Answer:
            return Answer(doc_id, verdict, given_id(self._other(pair)), pair["score"], pair["rung"], reason)

        merges = sorted(
            (pair for pair in self.decisions if pair["decision"] == "merge"), key=lambda pair: -pair["score"]
        )
        if self.keeper_id:
            [pair] = [pair for pair in merges if self._other(pair) == self.keeper_id]
            return about(pair, "duplicate", pair["reason"])
        if merges and self._is_crowded and not self._members:
            return about(merges[0], "review", "its group would have more distinct texts than max_group_size")
        if doubts := self._doubts():
            pair = max(doubts, key=lambda pair: ("a_chunk" not in pair, pair["score"]))
            return about(pair, "review", pair["reason"])
        return Answer(doc_id, "new", None, None, None, self._why_new(merges, given_id))

    def _hear(self, doc_ids: list[str]) -> None:
        if doc_ids:
            verdicts, decisions = self._judge.pairs(self._arrival, self._near, doc_ids)
            self._verdicts += verdicts
            self.decisions += decisions

    def _doubts(self) -> list[Record]:
        """As in `review_queue`, a pair of chunks waits only while both would be kept."""
        dropped = self.dropped_chunks
        chunks = [pair for pair in self._with_kept("review") if self._own_chunk(pair) not in dropped]
        return chunks + [pair for pair in self.decisions if pair["decision"] == "review"]

    def _with_kept(self, decision: str) -> list[Record]:
        pairs = [pair for pair in self._verdicts if pair["decision"] == decision]
        return [pair for pair in pairs if {pair["a_chunk"], pair["b_chunk"]} & self._near.kept_chunks]

    def _why_new(self, merges: list[Record], given_id: Callable[[str], str]) -> str:
        if copies := [member["doc_id"] for member in self._members if not member["is_canonical"]]:
            return f"it would be kept, and its duplicate {given_id(copies[0])} dropped"
        if merges:
            return f"it matches {given_id(self._other(merges[0]))}, but could not join a group with it"
        decisions = {self._other(pair): pair for pair in self.decisions}
        if rival := next((doc_id for doc_id in self._near.rivals if doc_id in decisions), None):
            return f"it resembles {given_id(rival)}, but {decisions[rival]['reason']}"
        if dropped := self.dropped_chunks:
            return f"no document matches it whole, though others have {len(dropped)} of its {len(self._arrival.chunks)} chunks"
        return "no document matches it"

    def _other(self, pair: Record) -> str:
        return str(pair["b_doc_id" if pair["a_doc_id"] == self._arrival.doc_id else "a_doc_id"])

    def _own_chunk(self, pair: Record) -> str:
        return str(pair["a_chunk" if pair["a_doc_id"] == self._arrival.doc_id else "b_chunk"])
