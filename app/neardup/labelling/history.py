"""The answers that were given, each with what came of it."""

from typing import Any

from neardup.labelling import export
from neardup.labelling.questions import CAUSE, answer_of, key_of, kind_of, level_of
from neardup.labelling.queues import Labels
from neardup.labelling.reviewing import Review
from neardup.labelling.work import ADJUDICATE, REVIEW, SAMPLE, LabellingWork
from neardup.wording import shortened
from neardup_udfs.labels.store import LABELS, Kind, Record

_OPENING = 120


def entries(labels: Labels, review: Review, labeller: str) -> list[tuple[str, Record]]:
    """Modes and records, newest first. Other people's labels are left out, since they would sway a second opinion."""
    found = [(REVIEW, record) for answers in review.answers.values() for record in answers.values()]
    found += [(SAMPLE, answers[labeller]) for answers in labels.own.values() if labeller in answers]
    found += [(ADJUDICATE, record) for record in labels.adjudications.values()]
    return sorted(found, key=lambda entry: (entry[1].get("answered_at") or "", entry[1]["sequence"]), reverse=True)


def matches(mode: str, record: Record, review: Review, search: str) -> bool:
    """An answer about a cause is also found by the ids that it dropped, and by their keepers."""
    fields = ("cause", "a_doc_id", "b_doc_id", "a_title", "b_title", "a_text", "b_text", "labeller")
    built = review.questions.answered.get(key_of(record), {}) if mode == REVIEW and search else {}
    text = "\n".join([*(record.get(name) or "" for name in fields), *(built.get("merged_ids") or [])]).casefold()
    return all(word in text for word in search.casefold().split())


def subject(kind: Kind, record: Record) -> str:
    """What an answer is about. The ids of a labelled pair could give a copy away."""
    if kind is LABELS:
        return shortened(record["a_text"], _OPENING)
    names = [record.get(f"{side}_doc_id") or shortened(record.get(f"{side}_text", ""), _OPENING) for side in "ab"]
    return record.get("cause") or " and ".join(names)


def describe(mode: str, record: Record, work: LabellingWork, labels: Labels, review: Review) -> dict[str, Any]:
    given = {"mode": mode, "labeller": record["labeller"], "answered_at": record.get("answered_at")}
    if mode != REVIEW:
        return given | {
            "key": record["pair_key"],
            "level": "label" if mode == SAMPLE else "adjudication",
            "subject": subject(LABELS, record),
            "answer": answer_of(LABELS, record),
            "effect": _use(record, work, labels),
        }
    level = level_of(record)
    return given | {
        "key": key_of(record),
        "level": level,
        "subject": subject(kind_of(record), record),
        "answer": answer_of(kind_of(record), record),
        "effect": review.effect(record),
        "file": export.file_name(record) if level == CAUSE and review.decision(key_of(record)) is record else None,
    }


def _use(record: Record, work: LabellingWork, labels: Labels) -> str:
    key = record["pair_key"]
    if (settled := labels.adjudications.get(key, record)) is not record:
        return f"Counts toward agreement. {settled['labeller']} settled the pair as {settled['verdict']}."
    if record["sequence"] not in work.built_labels or key not in work.label_uses:
        return "Counts from the next rebuild."
    return f"Used for {work.label_uses[key]}."
