"""Works out what answers from files add to the store, and refuses those that contradict their own labeller."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from neardup_udfs.common.errors import InputError
from neardup_udfs.labels.answer_files import Answer
from neardup_udfs.labels.store import PAGE_ORIGIN, UNSURE, Kind, Record, Store


@dataclass(frozen=True)
class Change:
    answer: Answer
    replaces: Record | None


def reconcile(answers: Iterable[Answer], store: Store, kind: Kind) -> list[Change]:
    """At most one change for each pair and labeller. 'Unsure' contradicts nothing: it gives way to a yes or a no."""
    repeats: dict[tuple[str, str], list[Answer]] = defaultdict(list)
    for answer in answers:
        labeller = store.labeller(answer.record["labeller"])
        named = Answer(answer.place, answer.record | {"labeller": labeller})
        repeats[answer.record["pair_key"], labeller].append(named)

    stored = store.current(kind)
    overtaken = _overtaken(store, kind)
    changes = []
    for key, same_pair in repeats.items():
        answer, previous = _agreed(same_pair), stored.get(key)
        if (*key, answer.record["verdict"], answer.record["origin"]) in overtaken:
            continue
        origins = {each.record["origin"] for each in same_pair}
        if previous is None or _replaces(answer, previous, same_origin=previous.get("origin") in origins):
            changes.append(Change(answer, previous))
    return changes


def _overtaken(store: Store, kind: Kind) -> set[tuple[str, ...]]:
    """Stored answers that were then changed on the page. Passing their file again does not bring them back."""
    history = [record for record in store.history(kind) if not record.get("is_adjudication")]
    latest = {(record["pair_key"], record["labeller"]): record for record in history}
    return {
        (record["pair_key"], record["labeller"], record["verdict"], record.get("origin", ""))
        for record in history
        if latest[record["pair_key"], record["labeller"]].get("origin") == PAGE_ORIGIN
    }


def _agreed(answers: list[Answer]) -> Answer:
    decided = [answer for answer in answers if answer.record["verdict"] != UNSURE] or answers
    first = decided[0]
    for answer in decided:
        if answer.record["verdict"] != first.record["verdict"]:
            raise _contradiction(answer, first.record, f"in {first.place}", "Correct one of the two rows")
    return next((answer for answer in decided if answer.record.get("weight") is not None), first)


def _replaces(answer: Answer, previous: Record, same_origin: bool) -> bool:
    verdict = answer.record["verdict"]
    if verdict == previous["verdict"]:
        weight, old_weight = answer.record.get("weight"), previous.get("weight")
        if weight is None or old_weight is None:
            return weight is not None
        # A spreadsheet rounds what it saves; that is no correction.
        return answer.record["origin"] == previous.get("origin") and not math.isclose(weight, old_weight, rel_tol=1e-4)
    if same_origin or previous["verdict"] == UNSURE:
        return True
    if verdict == UNSURE:
        return False
    origin = previous.get("origin")
    if origin == PAGE_ORIGIN:
        raise _contradiction(answer, previous, "on the labelling page", "Correct or empty this row")
    raise _contradiction(answer, previous, f"in {origin}", f"Correct this row, or correct {origin} and import it again")


def _contradiction(answer: Answer, other: Record, where: str, remedy: str) -> InputError:
    return InputError(
        f"{answer.place}: {other['labeller']!r} answers '{answer.record['verdict']}', but answered "
        f"'{other['verdict']}' for the same two texts {where}. {remedy}; if two people answered, "
        "name each in the labeller column."
    )
