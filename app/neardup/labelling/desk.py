"""One labeller's sitting: what to show next, and their answers, corrections and undos, each saved at once."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import Any

from neardup.labelling import export, history, undoing, views
from neardup.labelling.questions import DOCUMENT, LEVELS, answer_of, kind_of, level_of, record_of
from neardup.labelling.queues import Labels, Queue, by_key
from neardup.labelling.reviewing import Review
from neardup.labelling.work import ADJUDICATE, ANSWERS, REVIEW, SAMPLE, LabellingWork
from neardup_udfs.common.errors import InputError
from neardup_udfs.labels.rounds import clarification, clarifications, clarified_rule, clarify
from neardup_udfs.labels.store import CAUSES, KINDS, LABELS, PAGE_ORIGIN, UNSURE, WITHDRAWN, Record, Store, open_store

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
    shown: str = ""
    """The question to have on screen, whatever the queue says, until it is answered."""
    search: str = ""
    start: int = 0

    def afterwards(self, key: str) -> "Place":
        """Where an answer to a question leads."""
        return Place(ANSWERS, search=self.search) if self.key == key else replace(self, shown="")


def _chosen(question: Record, keeper_id: str | None) -> str | None:
    """The document to keep, if it is not the one that would stay anyway."""
    can_choose = level_of(question) == DOCUMENT and not question.get("is_keeper_fixed")
    return keeper_id if can_choose and keeper_id == question["b_doc_id"] else None


def _reply(record: Record) -> str:
    if record["verdict"] == WITHDRAWN:
        return "no answer"
    return "that wording" if "text" in record else f"the answer {answer_of(KINDS[record['kind']], record)}"


class Desk:
    """The store is read afresh for each request, since a run or another page may have added to it.

    The store's lock also keeps this object's own state safe between the server's threads.
    """

    def __init__(self, work: LabellingWork, labeller: str) -> None:
        with open_store(work.state) as store:
            self.labeller = store.labeller(labeller)
            names = dict.fromkeys(record["labeller"] for record in store.in_force(LABELS))
        self.notices = store.notices
        if names and self.labeller not in names:
            self.notices.append(f"To go on as {' or '.join(names)}, who labelled here before, pass --labeller NAME.")
        # What was on a screen can be answered even after a rebuild has stopped asking it.
        self._shown_questions: dict[str, Record] = {}
        self._shown_pairs: dict[str, Record] = {}
        self.work, self._forecasts_begun = work, 0
        self.take(work)

    def take(self, work: LabellingWork) -> None:
        """Go on with the results of a new build."""
        with open_store(work.state):
            earlier, self.work = self.work, work
            self._sample, self._questions = by_key(work.sample), work.questions
        if earlier is not work and earlier.forecaster:
            earlier.forecaster.close()

    def show(self, place: Place) -> dict[str, Any]:
        with open_store(self.work.state) as store:
            return self._screen(store, place)

    def forecast(self, place: Place, keeper_id: str | None = None) -> dict[str, Any]:
        """The screen, once the answers so far and those to the question `shown` are worked out. That may take a while.

        It gives up when a newer call has begun, since someone has then moved on.
        """
        with open_store(self.work.state) as store:
            self._forecasts_begun = number = self._forecasts_begun + 1
            review = self._review(store)
        trouble = ""
        try:
            review.catch_up()
            for reply in ("yes", "no") if (question := self._question(place.shown, review)) else ():
                if question and number == self._forecasts_begun:
                    review.forecast(question, self.labeller, reply, _chosen(question, keeper_id), may_work=True)
        except InputError as error:
            trouble = f"No forecast. {error}"
        return self.show(place) | {"trouble": trouble}

    def answer(self, place: Place, key: str, reply: str, keeper_id: str | None = None) -> dict[str, Any]:
        with open_store(self.work.state) as store:
            if place.mode == REVIEW:
                record = self._review_record(store, key, reply, keeper_id, is_correction=place.key == key)
            else:
                record = self._label_record(store, place.mode, key, reply, is_correction=place.key == key)
            if record is None:
                return self._screen(store, place, "Not saved: that was answered elsewhere in the meantime.")
            [saved] = store.append([record])
            message = f"Saved: {reply}."
            if place.mode == REVIEW:
                message += " " + self._review(store).effect(saved)
            elif saved["is_adjudication"] and place.mode == SAMPLE:
                message += " It settles a disagreement, so agreement still counts your first answer."
            return self._screen(store, place.afterwards(key), message)

    def withdraw(self, place: Place, key: str, given_as: str) -> dict[str, Any]:
        """Take back one's own answer under the tab `given_as`, or anyone's addition to the rule."""
        with open_store(self.work.state) as store:
            own = (
                record
                for record in history.entries(store, self.labeller)
                if (history.mode_of(record), history.listed_key(record)) == (given_as, key)
                and (record["labeller"] == self.labeller or given_as == ANSWERS)
            )
            if (record := next(own, None)) is None:
                return self._screen(store, place, "You have no such answer.")
            store.append([undoing.withdrawal(record, self.labeller)])
            return self._screen(store, place.afterwards(key), f"Withdrawn: {history.subject(record)}")

    def undo(self, place: Place) -> dict[str, Any]:
        """Take back one's newest answer on a page, under whichever tab and in whichever sitting it was given."""
        with open_store(self.work.state) as store:
            if (step := undoing.last_step(store, self.labeller)) is None:
                return self._screen(store, place, "Nothing to undo.")
            given, before = step
            store.append([before])
            key = history.listed_key(given)
            message = f"Undone: {_reply(given)} to {history.subject(given)}. It now has {_reply(before)}."
            screen = self._screen(store, replace(place, shown=key), message)
            if (question := screen.get("question")) and question["key"] == key and question.get("swapped"):
                question["keeper_id"] = given.get("keeper_id")
            return screen

    def clarify(self, place: Place, text: str, key: str = "") -> dict[str, Any]:
        """Add a sentence to the rule, or reword the one that `key` names."""
        with open_store(self.work.state) as store:
            if not key:
                clarify(store, text, self.labeller, PAGE_ORIGIN)
                message = f"Round {store.round} has begun. Both of you now label the pairs under Sample."
            elif old := next((each for each in clarifications(store) if history.listed_key(each) == key), None):
                store.append([clarification(text, self.labeller, PAGE_ORIGIN, old["round"])])
                message = "The labelling rule is reworded."
            else:
                message = "Not saved: that sentence was withdrawn in the meantime."
            return self._screen(store, place, message)

    def exported(self, key: str) -> str | None:
        """The answer about a cause, as a SQL model."""
        with open_store(self.work.state) as store:
            decision = self._review(store).decision(key)
        return export.as_sql(decision) if decision and kind_of(decision) is CAUSES else None

    def _review(self, store: Store) -> Review:
        review = Review(self.work, store, self._questions)
        self._questions = review.questions
        return review

    def _question(self, key: str, review: Review) -> Record | None:
        return review.find(key) or self._shown_questions.get(key)

    def _pair(self, key: str, labels: Labels) -> Record | None:
        if key in labels.own:
            return labels.as_drawn(key)
        drawn = self._sample.get(key) or self._shown_pairs.get(key)
        return drawn or (labels.as_drawn(key) if labels.has_seen(key) else None)

    def _review_record(
        self, store: Store, key: str, reply: str, keeper_id: str | None, *, is_correction: bool
    ) -> Record | None:
        """An answer is kept even if someone else answered meanwhile. Only a stale tab of one's own is turned away."""
        review = self._review(store)
        question = self._question(key, review)
        if question is None or (self.labeller in review.answers.get(key, {}) and not is_correction):
            return None
        return record_of(question, self.labeller, reply, PAGE_ORIGIN, _chosen(question, keeper_id))

    def _label_record(self, store: Store, mode: str, key: str, reply: str, *, is_correction: bool) -> Record | None:
        labels = Labels(store)
        own, pair = labels.own.get(key, {}).get(self.labeller), self._pair(key, labels)
        is_repeat = mode == SAMPLE and labels.is_answered(key, self.labeller)
        if pair is None or (is_repeat and not is_correction) or (mode == ADJUDICATE and not labels.is_contested(key)):
            return None
        return pair | {
            "kind": LABELS.name,
            "labeller": self.labeller,
            "verdict": {"yes": LABELS.yes, "no": LABELS.no, "unsure": UNSURE}[reply],
            "origin": PAGE_ORIGIN,
            "round": own["round"] if own and is_correction else labels.round,
            # Changing one's mind after a disagreement decides the pair, and is no sign that the rule is clear.
            "is_adjudication": mode == ADJUDICATE or (is_correction and labels.is_contested(key)),
        }

    def _screen(self, store: Store, place: Place, message: str = "") -> dict[str, Any]:
        labels, review = Labels(store), self._review(store)
        questions = review.waiting(self.labeller)
        answered = sum(self.labeller in given or bool(review.decision(key)) for key, given in review.answers.items())
        queues = {
            SAMPLE: labels.to_label(self._sample, self.labeller, self.work.built),
            ADJUDICATE: labels.to_adjudicate(),
            REVIEW: Queue(answered, questions),
        }
        given = history.entries(store, self.labeller)
        levels = Counter(question["level"] for question in questions.values())
        screen: dict[str, Any] = {
            "labeller": self.labeller,
            "rule": clarified_rule(self.work.rule, store),
            "clarifications": history.sentences(store),
            "mode": place.mode,
            "counts": {mode: len(queue.waiting) for mode, queue in queues.items()} | {ANSWERS: len(given)},
            "levels": {level: levels[level] for level in LEVELS},
            "left_out": review.questions.left_out,
            "distant": review.questions.distant,
            "pending": history.pending(store, self.work.built),
            "can_undo": undoing.last_step(store, self.labeller) is not None,
            "is_behind": review.is_behind,
            "has_forecasts": self.work.forecaster is not None,
            "message": message,
            "labels": views.label_progress(self.work, labels, self._sample),
            "agreement": views.agreement(self.work, labels),
        }
        if place.mode == ANSWERS:
            return screen | self._listed(store, place, given, labels, review)

        queue = queues[place.mode]
        if place.mode == REVIEW:
            question = self._review_view(place, queue, review)
        else:
            question = self._label_view(place, queue, labels)
        key = question["key"] if question else ""
        if place.mode == SAMPLE and not labels.is_answered(key, self.labeller) and key in labels.own:
            # These would tell a second labeller how the first has answered.
            screen["counts"][ADJUDICATE] = screen["labels"]["uses"] = None
        return screen | {
            "done": queue.done,
            "second_opinions": len(queue.second_opinions),
            "is_second_opinion": key != place.key and key in queue.second_opinions,
            "question": question,
        }

    def _listed(
        self, store: Store, place: Place, given: list[Record], labels: Labels, review: Review
    ) -> dict[str, Any]:
        """A page of the answers. One that was withdrawn is listed too, if it has merged or restored something."""
        logs = history.logs(store, self.work)
        logged = defaultdict(list, {record["sequence"]: entries for record, entries in logs})
        withdrawn = [record for record, _ in logs if record["verdict"] == WITHDRAWN and record["kind"] != LABELS.name]
        records = sorted(given + withdrawn, key=lambda record: -record["sequence"])
        found = [record for record in records if history.matches(record, logged[record["sequence"]], place.search)]
        listed = [
            history.describe(record, self.work, labels, review) | {"log": history.log_lines(logged[record["sequence"]])}
            for record in found[place.start : place.start + _ANSWERS_A_PAGE]
        ]
        return {"answers": listed, "found": len(found), "page_size": _ANSWERS_A_PAGE}

    def _review_view(self, place: Place, queue: Queue, review: Review) -> dict[str, Any] | None:
        shown = [place.shown] * (self.labeller not in review.answers.get(place.shown, {}))
        at_level = [key for key, question in queue.waiting.items() if question["level"] == place.level]
        for key in (place.key, *shown, *at_level[:1], *queue.waiting):
            if question := self._question(key, review):
                self._shown_questions[key] = question
                return views.question(key, question, review, self.labeller)
        return None

    def _label_view(self, place: Place, queue: Queue, labels: Labels) -> dict[str, Any] | None:
        opened = [place.key] * (place.key in labels.own)
        is_open = not labels.is_answered(place.shown, self.labeller)
        shown = [place.shown] * (is_open if place.mode == SAMPLE else place.shown in queue.waiting)
        for key in (*opened, *shown, *queue.waiting, *queue.second_opinions):
            if pair := self._pair(key, labels):
                self._shown_pairs[key] = pair
                answers = labels.own.get(key, {})
                if self.labeller not in answers or (place.mode == SAMPLE and not opened):
                    answers = {}
                elif place.mode == SAMPLE:
                    answers = {self.labeller: answers[self.labeller]}
                given = [[name, answer_of(LABELS, record)] for name, record in answers.items()]
                return views.blind_pair(pair) | {"given": given}
        return None
