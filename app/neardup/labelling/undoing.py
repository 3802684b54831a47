"""Withdrawals and undos, worked out from the log alone, so that they outlast a rebuild and a restart."""

from neardup_udfs.labels.store import KINDS, PAGE_ORIGIN, WITHDRAWN, Record, Store, slot


def withdrawal(answer: Record, labeller: str) -> Record:
    """The line that takes an answer back."""
    kept = {name: value for name, value in answer.items() if name not in ("answered_at", "undoes")}
    return kept | {"labeller": labeller, "verdict": WITHDRAWN, "origin": PAGE_ORIGIN}


def last_step(store: Store, labeller: str) -> tuple[Record, Record] | None:
    """A labeller's newest line from a page that is not undone, and the line that would undo it.

    One that a file or another person has replaced since is passed over.
    """
    steps: dict[tuple[object, ...], list[Record]] = {}
    for line in store.history(*KINDS.values()):
        standing = steps.setdefault(slot(line), [])
        if standing and line.get("undoes") == standing[-1]["sequence"]:
            standing.pop()
        else:
            standing.append(line)
    own = [
        lines
        for lines in steps.values()
        if lines and (lines[-1]["labeller"], lines[-1].get("origin")) == (labeller, PAGE_ORIGIN)
    ]
    if not own:
        return None
    *earlier, given = max(own, key=lambda lines: lines[-1]["sequence"])
    before = earlier[-1] if earlier else withdrawal(given, labeller)
    return given, before | {"undoes": given["sequence"]}
