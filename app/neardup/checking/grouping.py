"""Has the project's grouping place a new document, given the decisions on its pairs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from neardup.checking.corpus import Arrival, Corpus, Record
from neardup.checking.plans import Plan
from neardup.checking.snapshot import Snapshot

# Documents are grouped before chunks are, and without regard to them.
_UNUSED = {
    "verdicts": """
        select
            '' as level, '' as a_chunk, '' as b_chunk, '' as a_hash, '' as b_hash, '' as rung, 0::double as score,
            0::double as jaccard, 0::double as threshold, '' as decision, '' as decided_by, '' as reason
        where false""",
    "stored_runs": "select 0 as run_id",
}
_ADAPTED = {"oversized_texts": "select * from ({model}) union all by name select * from {known_crowds}"}
_OUTPUTS = ("document_groups", "accepted_pairs", "oversized_texts")


@dataclass(frozen=True)
class Placement:
    """Where a document would stand. It has a keeper, or copies, or neither."""

    keeper_id: str | None = None
    copies: list[str] = field(default_factory=list)
    matches: dict[str, Record] = field(default_factory=dict)
    """Its accepted pairs by the other document's id, the closest first."""
    is_crowded: bool = False
    """Its matches are too many for one group."""


class Grouper:
    """Groups a document with its matches, their groups, and the keepers that could take those first."""

    def __init__(self, snapshot: Snapshot, corpus: Corpus, constants: Mapping[str, str]) -> None:
        self._corpus, self._crowds = corpus, snapshot.tables["oversized_texts"]
        inputs = {
            "documents": corpus.documents.schema,
            "stored_keepers": corpus.places.schema,
            "document_decisions": corpus.decisions.schema,
            "known_crowds": self._crowds.schema,
        }
        self._plan = Plan(
            snapshot.models, inputs=inputs, constants={**constants, **_UNUSED}, adapted=_ADAPTED, outputs=_OUTPUTS
        )

    def place(self, arrival: Arrival, decisions: list[Record]) -> Placement:
        """Apply linkage, the group cap and the keeper order."""
        corpus, doc_id = self._corpus, arrival.doc_id
        if not (doc_ids := _merged(decisions) - {doc_id}):
            return Placement()
        for _ in range(2):
            doc_ids |= _merged(corpus.decisions_of(doc_ids)) - {doc_id}
        settled = [pair for pair in corpus.decisions_of(doc_ids) if {pair["a_doc_id"], pair["b_doc_id"]} <= doc_ids]
        known = {"document_decisions": corpus.decisions.conform(settled + decisions), "known_crowds": self._crowds}
        made = self._plan.run(corpus.with_arrival(doc_ids, arrival) | known)
        members, accepted, crowds = (made[name].to_pylist() for name in _OUTPUTS)

        own_group = {member["group_id"] for member in members if member["doc_id"] == doc_id}
        others = [member for member in members if member["group_id"] in own_group and member["doc_id"] != doc_id]
        keeper_id = next((member["doc_id"] for member in others if member["is_canonical"]), None)
        pairs = sorted(
            (pair for pair in accepted if doc_id in (pair["a_id"], pair["b_id"])), key=lambda pair: -pair["score"]
        )
        crowded = {crowd["text_hash"] for crowd in crowds if crowd["level"] == "document"}
        return Placement(
            keeper_id,
            [] if keeper_id else [member["doc_id"] for member in others],
            {pair["b_id" if pair["a_id"] == doc_id else "a_id"]: pair for pair in pairs},
            any(crowded & {pair["a_hash"], pair["b_hash"]} for pair in pairs),
        )


def _merged(decisions: list[Record]) -> set[str]:
    return {pair[side] for pair in decisions if pair["decision"] == "merge" for side in ("a_doc_id", "b_doc_id")}
