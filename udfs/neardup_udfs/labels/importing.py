"""Imports files of labels or overrides into the store: all of their answers, or none."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from neardup_udfs.labels.answer_files import Answer, read_answers
from neardup_udfs.labels.reconcile import Change, reconcile
from neardup_udfs.labels.store import LABELS, OVERRIDES, SAMPLING_FIELDS, Answers, Kind, Record, Store, open_store

# As the macro `stratum_code` writes it. It names every definition but the default.
_DEFAULT_DEFINITION = "same_facts"
_STRATUM = re.compile(r"(?:(\w+)\.)?[sd][0-9a-f]{4,8}-[0-9a-f]{6}")


def import_labels(paths: Sequence[Path], state: Answers) -> list[str]:
    """Returns notices for the user. Afterwards the log exists and is whole, even with no paths."""
    return _import(paths, state, LABELS)


def import_overrides(paths: Sequence[Path], state: Answers) -> list[str]:
    """As `import_labels`, for pairs that must always or never merge."""
    return _import(paths, state, OVERRIDES)


def _import(paths: Sequence[Path], state: Answers, kind: Kind) -> list[str]:
    answers, notices = [], []
    for path in dict.fromkeys(paths):
        file_answers, file_notices = read_answers(path, kind)
        answers += file_answers
        notices += file_notices
    with open_store(state) as store:
        if kind is LABELS:
            answers, left_out = _of_this_definition(answers, store)
            notices += left_out
        changes = reconcile(answers, store, kind)
        records = [_record(change) for change in changes]
        store.append(records)

    notices += [
        _correction(change.answer.place, change.replaces, change.answer.record) for change in changes if change.replaces
    ]
    if records:
        notices.append(f"Stored {len(records)} new {kind.name}{'s' * (len(records) > 1)}.")
    if kind is LABELS and (unweighted := sum(record["weight"] is None for record in records)):
        notices.append(
            f"No sampling weight on {unweighted} of the new labels: error rates measured on them may be biased. "
            "`neardup sample` draws pairs with weights."
        )
    return store.notices + notices


def _of_this_definition(answers: list[Answer], store: Store) -> tuple[list[Answer], list[str]]:
    """The labels that answer the store's definition, and notices about the others.

    A sampled pair's stratum names the definition that it was drawn under. Any other label answers the definition under
    which its file was first read.
    """
    foreign = store.foreign(LABELS)
    earlier = {(record.get("origin"), record["pair_key"]): record["definition"] for record in foreign}
    own, others = [], Counter[str]()
    for answer in answers:
        if drawn := _STRATUM.fullmatch(answer.record.get("stratum") or ""):
            definition = drawn[1] or _DEFAULT_DEFINITION
        else:
            definition = earlier.get((answer.record["origin"], answer.record["pair_key"]), store.definition)
        if definition == store.definition:
            own.append(answer)
        else:
            others[definition] += 1
    notices = [
        f"{count} of the labels given answer the question of {name}, and are not read under {store.definition}. "
        "Draw a new sample for this definition."
        for name, count in others.items()
    ]
    if foreign and not (own or others or store.history(LABELS)):
        names = " and ".join(sorted(set(earlier.values())))
        notices.append(
            f"The workspace's labels answer the question of {names}, and do not count under {store.definition}."
        )
    return own, notices


def _record(change: Change) -> Record:
    """A correction stays in its round, and if it gives no weight keeps the one with which the pair was drawn."""
    record, previous = change.answer.record, change.replaces
    if previous is None:
        return record
    record = record | {"round": previous.get("round")}
    if record.get("weight") is not None:
        return record
    return record | {field: previous[field] for field in SAMPLING_FIELDS if previous.get(field) is not None}


def _correction(place: str, old: Record, new: Record) -> str:
    field = "verdict" if old["verdict"] != new["verdict"] else "weight"
    return f"{place}: corrected the {field} of {new['labeller']!r} from {old.get(field) or 'none'} to {new[field]}."
