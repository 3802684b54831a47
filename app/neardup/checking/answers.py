"""What `check` says of a document."""

from dataclasses import dataclass
from typing import Literal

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
