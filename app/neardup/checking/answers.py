"""What `check` says of a document, read off the tables of its small build."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from neardup.checking.corpus import Record, where
from neardup.checking.small_build import SmallBuild
from neardup_udfs.building.snapshot import KEEPERS

Verdict = Literal["new", "duplicate", "review"]


@dataclass(frozen=True)
class Answer:
    """The next build would drop a `duplicate`, ask about a pair of a `review`, and keep a `new` document."""

    doc_id: str
    verdict: Verdict
    keeper_id: str | None
    """The document that stays in place of a duplicate, or the one to compare with in a review."""
    score: float | None
    rung: Literal["exact", "lexical", "semantic"] | None
    reason: str


class Outcome:
    """Where the new document of a small build stands. Each pair gets the `other` document's id."""

    def __init__(self, build: SmallBuild) -> None:
        self._build = build
        [self._doc_id] = build.own.documents
        pairs = self._pairs("verdicts", "a_doc_id", "b_doc_id")
        self._decisions = [each for each in pairs if each["level"] == "document"]
        self._verdicts = [each for each in pairs if each["level"] == "chunk"]
        self._matches = [each for each in self._decisions if each["decision"] == "merge"]
        self._group: list[Record] = []
        if self._matches:
            groups = build.table("document_groups")
            own_group = where(groups, "doc_id", build.own.documents)["group_id"].to_pylist()
            self._group = where(where(groups, "group_id", own_group), "doc_id", [self._doc_id], invert=True).to_pylist()
        self.keeper_id: str | None = next((each["doc_id"] for each in self._group if each["is_canonical"]), None)

        kept = self._kept("chunk") - build.own.chunks
        self._with_kept = [pair for pair in self._verdicts if {pair["a_chunk"], pair["b_chunk"]} & kept]
        self.dropped_chunks = {self._own_chunk(pair) for pair in self._with_kept if pair["decision"] == "merge"}
        """Its chunks that a kept chunk would stand in for."""

    def answer(self, given_id: Callable[[str], str]) -> Answer:
        """The answer, with ids as `given_id` spells them."""

        def about(pair: Record, verdict: Verdict, reason: str | None = None) -> Answer:
            other = given_id(pair["other"])
            return Answer(given_id(self._doc_id), verdict, other, pair["score"], pair["rung"], reason or pair["reason"])

        if self.keeper_id:
            # It may match only a document that an answer has put in the keeper's group.
            match = next((pair for pair in self._matches if pair["other"] == self.keeper_id), self._matches[0])
            return about(match | {"other": self.keeper_id}, "duplicate")
        if self._matches and not self._group:
            crowded = set(where(self._build.table("oversized_texts"), "level", ["document"])["text_hash"].to_pylist())
            if any(crowded & {pair["a_hash"], pair["b_hash"]} for pair in self._matches):
                return about(self._matches[0], "review", "its group would have more distinct texts than max_group_size")
        # As in the review queue, a pair of chunks waits only while both would be kept.
        chunks = [pair for pair in self._with_kept if self._own_chunk(pair) not in self.dropped_chunks]
        if doubts := [pair for pair in self._decisions + chunks if pair["decision"] == "review"]:
            return about(doubts[0], "review")
        return Answer(given_id(self._doc_id), "new", None, None, None, self._why_new(given_id))

    def _why_new(self, given_id: Callable[[str], str]) -> str:
        if self._group:
            return f"it would be kept, and its duplicate {given_id(self._group[0]['doc_id'])} dropped"
        if self._matches:
            return f"it matches {given_id(self._matches[0]['other'])}, but could not join a group with it"
        for rival in self._decisions:
            excluded = [
                each for each in self._verdicts if (each["decision"], each["other"]) == ("exclude", rival["other"])
            ]
            cause = excluded[0] if excluded and rival["decision"] == "distinct" else rival
            return f"it resembles {given_id(rival['other'])}, but {cause['reason']}"
        if self.dropped_chunks:
            return f"no document matches it whole, but others have {len(self.dropped_chunks)} of its chunks"
        return "no document matches it"

    def _pairs(self, name: str, a_side: str, b_side: str) -> list[Record]:
        """A model's pairs of this document and another, those with a kept document first, then the closest."""
        rows = self._build.table(name).to_pylist() if self._build.near.documents else []
        found = [
            row | {"other": row[b_side if row[a_side] == self._doc_id else a_side]}
            for row in rows
            if (row[a_side] == self._doc_id) != (row[b_side] == self._doc_id)
        ]
        kept = self._kept("document")
        found.sort(key=lambda pair: (pair["other"] not in kept, -(pair["score"] or 0), pair["other"], pair["reason"]))
        return found

    def _kept(self, level: str) -> set[str]:
        standings = where(self._build.table(KEEPERS), "level", [level])
        return set(standings.filter(standings["kept_since"].is_valid())["item_id"].to_pylist())

    def _own_chunk(self, pair: Record) -> str:
        return str(pair["a_chunk" if pair["a_doc_id"] == self._doc_id else "b_chunk"])
