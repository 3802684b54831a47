"""What the page needs from the database, read beforehand so that the database is free while someone labels."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

SAMPLE, ADJUDICATE, REVIEW = MODES = ("sample", "adjudicate", "review")


@dataclass(frozen=True)
class LabellingWork:
    state: Path
    """The folder of the label store."""

    rule: str
    """The written labelling rule."""

    sample: list[dict[str, Any]]
    """a_doc_id, b_doc_id, a_text, b_text, weight, stratum and population, in the order to show."""

    review: list[dict[str, Any]]
    """a_doc_id, b_doc_id, a_text, b_text and reason, most valuable first."""
