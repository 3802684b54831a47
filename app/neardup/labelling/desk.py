"""One labeller's sitting: what to show next, and their answers and undos, each saved at once."""

from typing import Any

from neardup.labelling.blinding import blind_view
from neardup.labelling.queues import Queues
from neardup.labelling.work import MODES, REVIEW, LabellingWork
from neardup_udfs.labels.store import LABELS, OVERRIDES, PAGE_ORIGIN, UNSURE, WITHDRAWN, Kind, Record, Store, open_store

ANSWERS = ("yes", "no", "unsure")


class Desk:
    """The store is read afresh for each request, since a run or another page may have added to it.

    The store's lock also keeps this object's own state safe between the server's threads.
    """

    def __init__(self, work: LabellingWork, labeller: str) -> None:
        with open_store(work.state) as store:
            self.labeller = store.labeller(labeller)
        self.notices = store.notices
        self._work = work
        self._queues = Queues(work, self.labeller)
        self._undoable: dict[str, list[Record]] = {mode: [] for mode in MODES}

    def show(self, mode: str) -> dict[str, Any]:
        with open_store(self._work.state) as store:
            return self._screen(store, mode)

    def answer(self, mode: str, key: str, answer: str) -> dict[str, Any]:
        kind = _kind(mode)
        with open_store(self._work.state) as store:
            queue = self._queues.read(store)[mode]
            pair = queue.waiting.get(key) or queue.second_opinions.get(key)
            if pair is None:
                return self._screen(store, mode, "Not saved: that pair was answered elsewhere in the meantime.")
            verdict = {"yes": kind.yes, "no": kind.no, "unsure": UNSURE}[answer]
            record = pair | {"labeller": self.labeller, "verdict": verdict, "origin": PAGE_ORIGIN}
            store.append(kind, [record])
            self._undoable[mode].append(record)
            return self._screen(store, mode, f"Saved: {answer}.")

    def undo(self, mode: str) -> dict[str, Any]:
        with open_store(self._work.state) as store:
            if not self._undoable[mode]:
                return self._screen(store, mode, "Nothing to undo.")
            store.append(_kind(mode), [self._undoable[mode][-1] | {"verdict": WITHDRAWN}])
            undone = self._undoable[mode].pop()
            return self._screen(store, mode, "Undone. Answer again.", first=undone["pair_key"])

    def _screen(self, store: Store, mode: str, message: str = "", first: str = "") -> dict[str, Any]:
        queues = self._queues.read(store)
        queue = queues[mode]
        pairs = queue.waiting | queue.second_opinions
        pair = pairs.get(first) or next(iter(pairs.values()), None)
        return {
            "labeller": self.labeller,
            "rule": self._work.rule,
            "mode": mode,
            "done": queue.done,
            "waiting": {name: len(each.waiting) for name, each in queues.items()},
            "second_opinions": len(queue.second_opinions),
            "can_undo": bool(self._undoable[mode]),
            "message": message,
            "pair": pair and blind_view(pair, in_review=mode == REVIEW),
            "is_second_opinion": pair is not None and pair["pair_key"] in queue.second_opinions,
        }


def _kind(mode: str) -> Kind:
    return OVERRIDES if mode == REVIEW else LABELS
