"""One labeller's sitting: what to show next, and their answers, corrections and undos, each saved at once."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from neardup.labelling import export, history, views
from neardup.labelling.questions import DOCUMENT, LEVELS, answer_of, kind_of, level_of, record_of
from neardup.labelling.queues import Labels, Queue, by_key
from neardup.labelling.reviewing import Review
from neardup.labelling.work import ADJUDICATE, ANSWERS, REVIEW, SAMPLE, LabellingWork
from neardup_udfs.labels import clarified_rule, clarify
from neardup_udfs.labels.store import (
    CAUSES,
    LABELS,
    PAGE_ORIGIN,
    UNSURE,
    WITHDRAWN,
    Kind,
    Record,
    Store,
    open_store,
    slot,
)

REPLIES = ("yes", "no", "unsure")
_ANSWERS_A_PAGE = 50


@dataclass(frozen=True)
class Place:
    """Where in the page someone is."""

    mode: str
    level: str = ""
    """The level of review to ask about first."""
    key: str = ""
    """A question that was opened from the list of answers, to be corrected."""
    search: str = ""
    start: int = 0


class _Step(NamedTuple):
    """An answer that can be undone, and the one that it replaced."""

    kind: Kind
    key: str
    given: Record
    before: Record


def _reply(kind: Kind, record: Record) -> str:
    return "no answer" if record["verdict"] == WITHDRAWN else f"the answer {answer_of(kind, record)}"


class Desk:
    """The store is read afresh for each request, since a run or another page may have added to it.

    The store's lock also keeps this object's own state safe between the server's threads.
    """

    def __init__(self, work: LabellingWork, labeller: str) -> None:
        with open_store(work.state) as store:
            self.labeller = store.labeller(labeller)
        self.notices = store.notices
        self._undoable: list[_Step] = []
        self.take(work)

    def take(self, work: LabellingWork) -> None:
        """Go on with the results of a new build."""
        with open_store(work.state):
            self.work, self._sample = work, by_key(work.sample)

    def show(self, place: Place) -> dict[str, Any]:
        with open_store(self.work.state) as store:
            return self._screen(store, place)

    def answer(self, place: Place, key: str, reply: str, keeper_id: str | None = None) -> dict[str, Any]:
        with open_store(self.work.state) as store:
            is_correction = place.key == key
            if place.mode == REVIEW:
                made = self._review_record(store, key, reply, keeper_id, is_correction)
            else:
                made = self._label_record(store, place.mode, key, reply, is_correction)
            if made is None:
                return self._screen(store, place, "Not saved: that was answered elsewhere in the meantime.")
            kind, record = made
            after = Place(ANSWERS, search=place.search) if is_correction else place
            self._save(store, kind, key, record)
            message = f"Saved: {reply}."
            if place.mode == REVIEW:
                message += " " + Review(self.work.questions, store).effect(store.history(kind)[-1])
            elif record.get("is_adjudication") and place.mode == SAMPLE:
                message += " It settles a disagreement, so agreement still counts your first answer."
            return self._screen(store, after, message)

    def withdraw(self, place: Place, key: str) -> dict[str, Any]:
        """Take back one's own answer to a question of review, which is then asked again."""
        with open_store(self.work.state) as store:
            own = Review(self.work.questions, store).answers.get(key, {}).get(self.labeller)
            if own is None:
                return self._screen(store, place, "You have no such answer.")
            record = own | {"verdict": WITHDRAWN, "origin": PAGE_ORIGIN}
            del record["answered_at"]
            self._save(store, kind_of(own), key, record)
            return self._screen(store, place, "Withdrawn. It is asked again, after a rebuild if one has applied it.")

    def undo(self, place: Place) -> dict[str, Any]:
        """Take back this sitting's newest answer, under whichever tab it was given."""
        with open_store(self.work.state) as store:
            if not self._undoable:
                return self._screen(store, place, "Nothing to undo.")
            step = self._undoable[-1]
            given = f"{_reply(step.kind, step.given)} to {history.subject(step.kind, step.given)}"
            if self._standing(store, step.kind, step.given)["verdict"] != step.given["verdict"]:
                self._undoable.pop()
                return self._screen(store, place, f"Not undone: {given} was changed elsewhere in the meantime.")
            store.append([step.before])
            self._undoable.pop()
            message = f"Undone: {given}. It now has {_reply(step.kind, step.before)}."
            screen = self._screen(store, place, message, first=step.key)
            if (question := screen.get("question")) and question["key"] == step.key and question.get("swapped"):
                question["keeper_id"] = step.given.get("keeper_id")
            return screen

    def clarify(self, place: Place, text: str) -> dict[str, Any]:
        with open_store(self.work.state) as store:
            clarify(store, text, self.labeller, PAGE_ORIGIN)
            message = f"Round {store.round} has begun. Both of you now label the pairs under Sample."
            return self._screen(store, place, message)

    def exported(self, key: str) -> str | None:
        """The answer about a cause, as a SQL model."""
        with open_store(self.work.state) as store:
            decision = Review(self.work.questions, store).decision(key)
        return export.as_sql(decision) if decision and kind_of(decision) is CAUSES else None

    def _save(self, store: Store, kind: Kind, key: str, record: Record) -> None:
        before = self._standing(store, kind, record)
        store.append([record])
        self._undoable.append(_Step(kind, key, record, before))

    @staticmethod
    def _standing(store: Store, kind: Kind, record: Record) -> Record:
        """What is in force in a record's slot."""
        same_slot = (each for each in store.in_force(kind) if slot(each) == slot(record))
        return next(same_slot, record | {"verdict": WITHDRAWN})

    def _review_record(
        self, store: Store, key: str, reply: str, keeper_id: str | None, is_correction: bool
    ) -> tuple[Kind, Record] | None:
        """An answer is kept even if someone else answered meanwhile. Only a stale tab of one's own is turned away."""
        review = Review(self.work.questions, store)
        question = review.find(key)
        if question is None or (self.labeller in review.answers.get(key, {}) and not is_correction):
            return None
        can_choose = level_of(question) == DOCUMENT and not question.get("is_keeper_fixed")
        chosen = keeper_id if can_choose and keeper_id in (question["a_doc_id"], question["b_doc_id"]) else None
        return kind_of(question), record_of(review.counted(question), self.labeller, reply, PAGE_ORIGIN, chosen)

    def _label_record(
        self, store: Store, mode: str, key: str, reply: str, is_correction: bool
    ) -> tuple[Kind, Record] | None:
        labels = Labels(store)
        own = labels.own.get(key, {}).get(self.labeller)
        pair = labels.as_drawn(key) if key in labels.own else self._sample.get(key)
        is_repeat = mode == SAMPLE and own is not None and own["round"] == labels.round
        if pair is None or (is_repeat and not is_correction) or (mode == ADJUDICATE and not labels.is_contested(key)):
            return None
        return LABELS, pair | {
            "kind": LABELS.name,
            "labeller": self.labeller,
            "verdict": {"yes": LABELS.yes, "no": LABELS.no, "unsure": UNSURE}[reply],
            "origin": PAGE_ORIGIN,
            "round": own["round"] if own and is_correction else labels.round,
            # Changing one's mind after a disagreement decides the pair, and is no sign that the rule is clear.
            "is_adjudication": mode == ADJUDICATE or (is_correction and labels.is_contested(key)),
        }

    def _screen(self, store: Store, place: Place, message: str = "", first: str = "") -> dict[str, Any]:
        labels, review = Labels(store), Review(self.work.questions, store)
        questions = review.waiting(self.labeller)
        queues = {
            SAMPLE: labels.to_label(self._sample, self.labeller),
            ADJUDICATE: labels.to_adjudicate(),
            REVIEW: Queue(len(self.work.questions.waiting) - len(questions), questions),
        }
        given = history.entries(labels, review, self.labeller)
        levels = Counter(question["level"] for question in questions.values())
        new_labels = {record["sequence"] for record in store.in_force(LABELS)} - self.work.built_labels
        screen = {
            "labeller": self.labeller,
            "rule": clarified_rule(self.work.rule, store),
            "mode": place.mode,
            "counts": {mode: len(queue.waiting) for mode, queue in queues.items()} | {ANSWERS: len(given)},
            "levels": {level: levels[level] for level in LEVELS},
            "left_out": self.work.questions.left_out,
            "distant": self.work.questions.distant,
            "pending": review.pending() + len(new_labels),
            "can_undo": bool(self._undoable),
            "message": message,
            "labels": views.label_progress(self.work, labels, self._sample),
            "agreement": views.agreement(self.work, labels),
        }
        if place.mode == ANSWERS:
            found = [entry for entry in given if history.matches(*entry, review, place.search)]
            page = found[place.start : place.start + _ANSWERS_A_PAGE]
            listed = [history.describe(mode, record, self.work, labels, review) for mode, record in page]
            return screen | {"answers": listed, "found": len(found), "page_size": _ANSWERS_A_PAGE}

        queue = queues[place.mode]
        offered = queue.waiting | queue.second_opinions
        at_level = (key for key, question in offered.items() if question.get("level") == place.level)
        opened = place.key if review.find(place.key) or place.key in labels.own else ""
        key = opened or (first if first in offered else next(at_level, next(iter(offered), "")))
        return screen | {
            "done": queue.done,
            "second_opinions": len(queue.second_opinions),
            "is_second_opinion": not opened and key in queue.second_opinions,
            "question": self._view(place.mode, key, offered, labels, review),
        }

    def _view(
        self, mode: str, key: str, offered: dict[str, Record], labels: Labels, review: Review
    ) -> dict[str, Any] | None:
        if mode == REVIEW:
            question = review.find(key)
            return question and views.question(key, question, review)
        pair = offered.get(key) or (labels.as_drawn(key) if key in labels.own else None)
        if pair is None:
            return None
        seen = [record for name, record in labels.own.get(key, {}).items() if name == self.labeller]
        if mode == ADJUDICATE and labels.is_contested(key):
            seen = list(labels.own[key].values())
        elif key in offered:
            seen = []
        return views.blind_pair(pair) | {"given": [[each["labeller"], answer_of(LABELS, each)] for each in seen]}
