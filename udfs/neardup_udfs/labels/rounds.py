"""Additions to the labelling rule. Each starts a round, in which agreement is measured afresh."""

from neardup_udfs.common.errors import InputError
from neardup_udfs.labels.store import CLARIFICATIONS, Store


def clarify(store: Store, text: str, labeller: str, origin: str) -> None:
    """Repeating the latest clarification changes nothing, so that a command can be run twice."""
    text, earlier = text.strip(), store.history(CLARIFICATIONS)
    if not text:
        raise InputError("The clarification is empty. Say how the labellers should answer where they disagreed.")
    if not earlier or earlier[-1]["text"] != text:
        record = {"text": text, "labeller": store.labeller(labeller), "verdict": CLARIFICATIONS.yes, "origin": origin}
        store.append(CLARIFICATIONS, [record])


def clarified_rule(rule: str | None, store: Store) -> str:
    return "\n".join(filter(None, [rule, *(record["text"] for record in store.history(CLARIFICATIONS))]))
