"""What `check` says of each document, read off the tables of a small build."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from neardup.checking.corpus import Fate, Record, where
from neardup.checking.small_build import SmallBuild
from neardup_udfs.building.snapshot import KEEPERS

Verdict = Literal["new", "duplicate", "review"]
_READ = [
    "level",
    "a_doc_id",
    "b_doc_id",
    "a_chunk",
    "b_chunk",
    "a_hash",
    "b_hash",
    "decision",
    "rung",
    "score",
    "reason",
]
NO_MATCH = "no document matches it"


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
    replaces: list[str] = field(default_factory=list, hash=False)
    """The kept documents that the next build would drop for this one."""


class Outcomes:
    """Reads a small build one document at a time, each as if those after it had not come yet."""

    def __init__(self, build: SmallBuild, given_id: Callable[[str], str]) -> None:
        self._build, self._given_id = build, given_id
        self._places = {doc_id: place for place, doc_id in enumerate(build.ids)}
        # A new document's pairs, each with the `other` document's id and its `own` chunk.
        self._pairs: dict[str, list[Record]] = defaultdict(list)
        for row in build.table("verdicts").select(_READ).to_pylist() if build.has_company else []:
            for own, other in (("a", "b"), ("b", "a")):
                if row["a_doc_id"] != row["b_doc_id"] and row[f"{own}_doc_id"] in self._places:
                    sides = {"own": row[f"{own}_chunk"], "other": row[f"{other}_doc_id"]}
                    self._pairs[row[f"{own}_doc_id"]].append(row | sides | {"other_chunk": row[f"{other}_chunk"]})

        # Each grouped document's whole group, with the keeper first.
        self._groups: dict[str, list[str]] = {}
        members: dict[str, list[str]] = defaultdict(list)
        has_matches = any(map(self._matches, self._places))
        rows = build.table("document_groups").to_pylist() if has_matches else []
        for row in sorted(rows, key=lambda row: (not row["is_canonical"], row["doc_id"])):
            self._groups[row["doc_id"]] = members[row["group_id"]]
            members[row["group_id"]].append(row["doc_id"])

        standings = where(build.table(KEEPERS), "doc_id", self._places, invert=True)
        kept = standings.filter(standings["kept_since"].is_valid()).select(["level", "item_id"]).to_pylist()
        self._kept = {(row["level"], row["item_id"]) for row in kept}

    def depend_on_later_ones(self) -> bool:
        """Whether a document has lost a keeper, or a place in a group, to one that came after it."""
        for doc_id in self._places:
            for group in (self._groups.get(pair["other"], []) for pair in self._matches(doc_id)):
                rivals = group[:1] if doc_id in self._groups else group
                if any(self._is_later(each, doc_id) for each in rivals):
                    return True
        return False

    def next(self, doc_id: str) -> tuple[Answer, Fate]:
        """A document's answer. Ask in the order in which they came."""
        pairs = [pair for pair in self._pairs[doc_id] if not self._is_later(pair["other"], doc_id)]
        # Those with a kept document come first, and then the closest.
        pairs.sort(
            key=lambda pair: (
                ("document", pair["other"]) not in self._kept,
                -(pair["score"] or 0),
                pair["other"],
                pair["reason"],
            )
        )
        keeper, *others = [each for each in self._groups.get(doc_id, [doc_id]) if not self._is_later(each, doc_id)]
        with_kept = [pair for pair in pairs if ("chunk", pair["other_chunk"]) in self._kept]
        dropped_chunks = {pair["own"] for pair in with_kept if pair["decision"] == "merge"}
        fate = Fate(None, dropped_chunks, others) if keeper == doc_id else Fate(keeper, dropped_chunks)
        answer = self._answer(doc_id, fate, pairs, [pair for pair in with_kept if pair["own"] not in dropped_chunks])
        if not fate.keeper_id:
            self._kept -= {("document", each) for each in fate.members}
            self._kept |= {("chunk", each) for each in self._build.ids[doc_id].chunks - dropped_chunks}
            self._kept.add(("document", doc_id))
        return answer, fate

    def _answer(self, doc_id: str, fate: Fate, pairs: list[Record], kept_chunks: list[Record]) -> Answer:
        """As in the review queue, a pair of chunks waits only while both would be kept."""
        given_id = self._given_id
        replaces = [given_id(each) for each in fate.members if ("document", each) in self._kept]

        def about(pair: Record, verdict: Verdict, reason: str | None = None) -> Answer:
            said = pair["score"], pair["rung"], reason or pair["reason"]
            return Answer(given_id(doc_id), verdict, given_id(pair["other"]), *said, replaces)

        decisions = [pair for pair in pairs if pair["level"] == "document"]
        matches = [pair for pair in decisions if pair["decision"] == "merge"]
        if fate.keeper_id:
            return about(
                {**min(matches, key=lambda pair: pair["other"] != fate.keeper_id), "other": fate.keeper_id}, "duplicate"
            )
        if matches and not fate.members:
            crowded = set(where(self._build.table("oversized_texts"), "level", ["document"])["text_hash"].to_pylist())
            if any(crowded & {pair["a_hash"], pair["b_hash"]} for pair in matches):
                return about(matches[0], "review", "its group would have more distinct texts than max_group_size")
        if doubts := [pair for pair in decisions + kept_chunks if pair["decision"] == "review"]:
            return about(doubts[0], "review")

        if replaces:
            reason = f"it would be kept, and its duplicate {replaces[0]} dropped"
        elif fate.members:
            reason = f"it would be kept, and its duplicate {given_id(fate.members[0])} would stay dropped"
        elif matches:
            reason = f"it matches {given_id(matches[0]['other'])}, but could not join a group with it"
        elif decisions:
            rival = decisions[0]
            excluded = [pair for pair in pairs if (pair["decision"], pair["other"]) == ("exclude", rival["other"])]
            cause = excluded[0] if excluded and rival["decision"] == "distinct" else rival
            reason = f"it resembles {given_id(rival['other'])}, but {cause['reason']}"
        elif fate.dropped_chunks:
            reason = f"no document matches it whole, but others have {len(fate.dropped_chunks)} of its chunks"
        else:
            reason = NO_MATCH
        return Answer(given_id(doc_id), "new", None, None, None, reason, replaces)

    def _matches(self, doc_id: str) -> list[Record]:
        return [pair for pair in self._pairs[doc_id] if (pair["level"], pair["decision"]) == ("document", "merge")]

    def _is_later(self, other: str, doc_id: str) -> bool:
        return self._places.get(other, -1) > self._places[doc_id]
