"""Additions to the labelling rule. Each starts a round, in which agreement is measured afresh."""

from neardup_udfs.common.errors import InputError
from neardup_udfs.labels.store import CLARIFICATIONS, Record, Store


def clarifications(store: Store) -> list[Record]:
    """Those that stand, in the order of the rounds that they started."""
    return sorted(store.in_force(CLARIFICATIONS), key=lambda record: record["round"])


def clarification(text: str, labeller: str, origin: str, round_number: int) -> Record:
    """What to store for a round's addition to the rule. It takes the place of any that the round has."""
    if not text.strip():
        raise InputError("The clarification is empty. Say how the labellers should answer where they disagreed.")
    record = {"kind": CLARIFICATIONS.name, "text": text.strip(), "round": round_number}
    return record | {"labeller": labeller, "verdict": CLARIFICATIONS.yes, "origin": origin}


def clarify(store: Store, text: str, labeller: str, origin: str) -> None:
    """Start a round. Repeating the latest clarification changes nothing, so that a command can be run twice."""
    record, earlier = clarification(text, store.labeller(labeller), origin, store.round + 1), clarifications(store)
    if not earlier or earlier[-1]["text"] != record["text"]:
        store.append([record])


def clarified_rule(rule: str | None, store: Store) -> str:
    return "\n".join(filter(None, [rule, *(record["text"] for record in clarifications(store))]))
