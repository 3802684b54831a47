"""The answers that were given, each with what came of it."""

from collections import defaultdict
from typing import Any

from neardup.explain.diffs import word_diff
from neardup.labelling import effects, export
from neardup.labelling.questions import CAUSE, answer_of, key_of, kind_of, level_of
from neardup.labelling.queues import Labels
from neardup.labelling.reviewing import Review
from neardup.labelling.work import ADJUDICATE, ANSWERS, REVIEW, SAMPLE, LabellingWork
from neardup.wording import shortened
from neardup_udfs.labels.rounds import clarifications
from neardup_udfs.labels.store import CAUSES, CLARIFICATIONS, KINDS, LABELS, OVERRIDES, WITHDRAWN, Record, Store, slot

_OPENING = 60
_CHARACTERS_SHOWN = 300
_ENTRIES_SHOWN = 10


def entries(store: Store, labeller: str) -> list[Record]:
    """The answers in force that a labeller may see, newest first.

    Other people's labels would sway a second opinion, as would the settling of a pair that one has yet to label.
    """
    standing = store.in_force(*KINDS.values())
    labelled = {each["pair_key"] for each in standing if (each["kind"], each["labeller"]) == (LABELS.name, labeller)}
    return [
        each
        for each in reversed(standing)
        if each["kind"] != LABELS.name
        or each["labeller"] == labeller
        or (each.get("is_adjudication") and each["pair_key"] in labelled)
    ]


def logs(store: Store, work: LabellingWork) -> list[tuple[Record, list[Record]]]:
    """For each answer that has ever merged or restored something, its latest line and its entries in the merge log."""
    latest = {}
    found: dict[tuple[Any, ...], list[Record]] = defaultdict(list)
    for line in store.history(LABELS, OVERRIDES, CAUSES):
        latest[slot(line)] = line
        found[slot(line)] += work.merge_log.get(line["sequence"], [])
    return [(latest[each], entries) for each, entries in found.items() if entries]


def pending(store: Store, built: frozenset[int]) -> int:
    """How many answers were given, changed or withdrawn since the last build. A clarification needs none."""
    kinds = (LABELS, OVERRIDES, CAUSES)
    then, now = (
        {slot(each): (each["verdict"], each.get("keeper_id")) for each in lines}
        for lines in ([each for each in store.history(*kinds) if each["sequence"] in built], store.in_force(*kinds))
    )
    return sum(then.get(each) != now.get(each) for each in then | now)


def mode_of(record: Record) -> str:
    """The tab under which an answer is changed."""
    if record["kind"] == LABELS.name:
        return ADJUDICATE if record.get("is_adjudication") else SAMPLE
    return ANSWERS if record["kind"] == CLARIFICATIONS.name else REVIEW


def listed_key(record: Record) -> str:
    """What the page knows an answer's subject by."""
    if record["kind"] == CLARIFICATIONS.name:
        return f"round-{record['round']}"
    return record["pair_key"] if record["kind"] == LABELS.name else key_of(record)


def matches(record: Record, logged: list[Record], search: str) -> bool:
    """An answer is also found by the ids that it dropped or restored, and by their keepers."""
    fields = ("cause", "text", "a_doc_id", "b_doc_id", "a_title", "b_title", "a_text", "b_text", "labeller")
    ids = (entry[name] for entry in logged for name in ("dropped_id", "canonical_id"))
    text = "\n".join([*(record.get(name) or "" for name in fields), *ids]).casefold()
    return all(word in text for word in search.casefold().split())


def subject(record: Record) -> str:
    """What an answer is about. The ids of a labelled pair could give a copy away."""
    if named := record.get("cause") or record.get("text"):
        return str(named)
    ids = [None if record["kind"] == LABELS.name else record.get(f"{side}_doc_id") for side in "ab"]
    return " and ".join(
        name or f"“{shortened(record[f'{side}_text'], _OPENING)}”" for name, side in zip(ids, "ab", strict=True)
    )


def sentences(store: Store) -> list[dict[str, Any]]:
    """What was added to the labelling rule."""
    return [_sentence(record) for record in clarifications(store)]


def log_lines(logged: list[Record]) -> list[str]:
    """What an answer has merged and restored, newest first."""
    entries = sorted(logged, key=lambda entry: (-entry["run_id"], entry["dropped_id"]))
    more = len(entries) - _ENTRIES_SHOWN
    return [*map(effects.logged, entries[:_ENTRIES_SHOWN]), *[f"And {more:,} more, in merge_log."] * (more > 0)]


def describe(record: Record, work: LabellingWork, labels: Labels, review: Review) -> dict[str, Any]:
    mode, key = mode_of(record), listed_key(record)
    if record["verdict"] == WITHDRAWN:
        return _entry(record) | {"level": level_of(record) if mode == REVIEW else "label", "answer": WITHDRAWN}
    if mode == ANSWERS:
        return _sentence(record)
    if mode != REVIEW:
        return _entry(record) | {
            "level": "label" if mode == SAMPLE else "adjudication",
            "answer": answer_of(LABELS, record),
            "sides": _sides(record),
            "effect": _use(record, work, labels),
        }
    level = level_of(record)
    return _entry(record) | {
        "level": level,
        "answer": answer_of(kind_of(record), record),
        "sides": None if level == CAUSE else _sides(review.find(key) or record),
        "effect": review.effect(record),
        "file": export.file_name(record) if level == CAUSE and review.decision(key) is record else None,
    }


def _entry(record: Record) -> dict[str, Any]:
    given = {"labeller": record["labeller"], "answered_at": record.get("answered_at")}
    return given | {"mode": mode_of(record), "key": listed_key(record), "subject": subject(record)}


def _sentence(record: Record) -> dict[str, Any]:
    effect = f"It started round {record['round']}. Rewording it starts no other."
    return _entry(record) | {"level": CLARIFICATIONS.name, "answer": "added to the rule", "effect": effect}


def _sides(pair: Record) -> dict[str, Any]:
    return {"blocks": [word_diff(pair["a_text"], pair["b_text"], _CHARACTERS_SHOWN)]}


def _use(record: Record, work: LabellingWork, labels: Labels) -> str:
    key = record["pair_key"]
    if (settled := labels.adjudications.get(key, record)) is not record:
        return f"Counts toward agreement. {settled['labeller']} settled the pair as {settled['verdict']}."
    if record["sequence"] not in work.built or key not in work.label_uses:
        return "Counts from the next rebuild."
    return f"Used for {work.label_uses[key]}."
