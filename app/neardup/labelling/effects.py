"""Says in words what an answer would do, from two outcomes, and what it has done, from the merge log."""

from collections.abc import Iterable, Sequence

from neardup.labelling.forecasting import Fate, Item, Outcome
from neardup.labelling.questions import CAUSE, CHUNK, DOCUMENT, level_of
from neardup.wording import counted
from neardup_udfs.labels.store import Record

_NOUNS = {DOCUMENT: "document", CHUNK: "chunk"}


def amounts(levels: Iterable[str]) -> str:
    """Such as `2 documents and 1 chunk`, or nothing."""
    given = list(levels)
    return " and ".join(counted(given.count(level), noun) for level, noun in _NOUNS.items() if level in given)


def one_drop(level: str, doc_id: str, keeper_doc_id: str | None) -> str:
    if level == DOCUMENT:
        return f"Drops the document {doc_id}, and keeps {keeper_doc_id}."
    return f"Drops the chunk in {doc_id}, and keeps the one in {keeper_doc_id}."


def forecast(question: Record, reply: str, before: Outcome, after: Outcome) -> str:
    """What an answer changes. A chunk that only follows its document is no change of its own."""
    changes = after.since(before).items()
    dropped = [(item, now) for item, (then, now) in changes if (then.fate, now.fate) == ("kept", "dropped")]
    restored = [item for item, (then, now) in changes if (then.fate, now.fate) == ("dropped", "kept")]
    moved = [item for item, (then, now) in changes if item.level == DOCUMENT and then.fate == now.fate]
    # A question that only moves to another keeper is not settled.
    settled = before.questions.asked - after.questions.asked

    said = [f"Settles {counted(max(settled, 0), 'pair')}."] if level_of(question) == CAUSE else []
    if dropped:
        said.append(_drops(dropped))
    elif reply == "yes":
        said.append("Drops nothing.")
    elif level_of(question) != CAUSE:
        said.append("Keeps both, in later runs too.")
    else:
        said.append("Keeps both sides of each pair that has it, in later runs too.")
    if moved:
        said.append(f"Gives another keeper to {counted(len(moved), 'dropped document')}.")
    if restored:
        said.append(f"Brings back {amounts(item.level for item in restored)}.")
    if settled < 0:
        said.append(f"Raises {counted(-settled, 'new question')}.")
    return " ".join(said)


def logged(entry: Record) -> str:
    """An entry of the merge log."""
    item, keeper = entry["dropped_id"], entry["canonical_id"]
    did = {"merged": f"dropped {item} for {keeper}", "restored": f"restored {item}"}
    return f"Run {entry['run_id']} {did.get(entry['event'], f'made {keeper} the keeper of {item}')}."


def _drops(dropped: Sequence[tuple[Item, Fate]]) -> str:
    (item, fate), *others = sorted(dropped, key=lambda each: each[0].level != DOCUMENT)
    if any(other.level == item.level for other, _ in others):
        return f"Drops {amounts(each.level for each, _ in dropped)}."
    more = f" Also drops {amounts(other.level for other, _ in others)}." * bool(others)
    return one_drop(item.level, item.doc_id, fate.canonical_doc_id) + more
