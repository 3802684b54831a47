"""The answers of review as they stand, the questions that they leave, and what another answer would do."""

from collections import defaultdict

from neardup.labelling import effects
from neardup.labelling.questions import CAUSE, Questions, key_of, kind_of, level_of, record_of
from neardup.labelling.work import LabellingWork
from neardup.wording import counted
from neardup_udfs.labels.store import CAUSES, LABELS, OVERRIDES, PAGE_ORIGIN, UNSURE, Record, Store, slot


def by_question(store: Store) -> dict[str, dict[str, Record]]:
    """The answers of review in force, by key and then by labeller."""
    answers: dict[str, dict[str, Record]] = defaultdict(dict)
    for record in store.in_force(CAUSES, OVERRIDES):
        answers[key_of(record)][record["labeller"]] = record
    return dict(answers)


def deciding(answers: dict[str, Record]) -> Record | None:
    """Of the answers to one question, the one that decides. Where people disagree, that is the no."""
    given = [record for record in answers.values() if record["verdict"] != UNSURE]
    return min(given, key=lambda record: (record["verdict"] == kind_of(record).yes, -record["sequence"]), default=None)


class Review:
    """It keeps nothing of the store, so a slow forecast holds no lock on that."""

    def __init__(self, work: LabellingWork, store: Store, earlier: Questions | None = None) -> None:
        """Until the forecast of the answers is worked out, the questions are the `earlier` ones or the build's."""
        self._work, self._standing = work, store.in_force(LABELS, OVERRIDES, CAUSES)
        self._stamps = {"sequence": store.next_sequence, "definition": store.definition}
        self.answers = by_question(store)
        self._outcome = work.forecaster and work.forecaster.known(self._standing)
        self.questions = self._outcome.questions if self._outcome else earlier or work.questions

    @property
    def is_behind(self) -> bool:
        """Whether there are answers that the questions do not follow yet."""
        return self._work.forecaster is not None and self._outcome is None

    def catch_up(self) -> None:
        """Work out the forecast of the answers. Raises `InputError` if there can be none."""
        if self._work.forecaster:
            self._outcome = self._work.forecaster.outcome(self._standing)
            self.questions = self._outcome.questions

    def decision(self, key: str) -> Record | None:
        return deciding(self.answers.get(key, {}))

    def find(self, key: str) -> Record | None:
        """A question that waits or was answered. Once its texts have left the corpus, an answer stands for it."""
        stored = next(iter(self.answers.get(key, {}).values()), None)
        known = {name: value for name, value in self.questions.answered.get(key, {}).items() if value is not None}
        built = self._work.questions
        asked = self.questions.waiting.get(key) or built.waiting.get(key)
        return asked or (stored | known if stored else built.former.get(key))

    def waiting(self, labeller: str) -> dict[str, Record]:
        return {
            key: question
            for key, question in self.questions.waiting.items()
            if labeller not in self.answers.get(key, {}) and not self.decision(key)
        }

    def forecast(
        self, question: Record, labeller: str, reply: str, keeper_id: str | None = None, *, may_work: bool = False
    ) -> str | None:
        """What a labeller's answer would do. Nothing if that is not worked out yet, unless it `may_work` now."""
        if not (self._work.forecaster and self._outcome):
            return None
        given = record_of(question, labeller, reply, PAGE_ORIGIN, keeper_id) | self._stamps
        answers = [*(each for each in self._standing if slot(each) != slot(given)), given]
        after = self._work.forecaster.outcome(answers) if may_work else self._work.forecaster.known(answers)
        return effects.forecast(question, reply, self._outcome, after) if after else None

    def drops(self, key: str) -> list[Record]:
        """The items that the answers to a question drop."""
        given = self.answers.get(key, {}).values()
        return [item for record in given for item in self.questions.drops.get(record["sequence"], [])]

    def effect(self, record: Record) -> str:
        """What a stored answer does, or why it does nothing."""
        key = key_of(record)
        decision = self.decision(key)
        if record["verdict"] == UNSURE:
            if decision or key in self.questions.waiting:
                return "Decides nothing." if decision else "Decides nothing: the question stays open for others."
            return "Decides nothing, and the question is no longer open. Answer no to keep both in any case."
        if decision and decision["verdict"] != record["verdict"]:
            return f"No effect: {decision['labeller']} answered no, and where people disagree both texts are kept."
        if record["sequence"] not in self.questions.read_answers:
            return "Counts from the next rebuild."
        when = "" if record["sequence"] in self._work.built else "After the next rebuild: "
        return when + self._outcome_of(record, self.drops(key))

    def _outcome_of(self, record: Record, drops: list[Record]) -> str:
        known = self.questions.answered[key_of(record)]
        if level_of(record) != CAUSE:
            if len(drops) != 1:
                return f"It drops {effects.amounts(each['level'] for each in drops)}." if drops else known["outcome"]
            return f"{drops[0]['item_id']} is dropped for {drops[0]['canonical_id']}."
        held = f"It held {counted(record['pairs'], 'pair')} when it was answered. " if record.get("pairs") else ""
        if not known["examples"]:
            return f"{held}No pair has it now. It holds for later ones."
        if record["verdict"] == CAUSES.no:
            return f"{held}Pairs that have it are kept apart."
        return f"{held}Excusing it drops {effects.amounts(each['level'] for each in drops) or 'nothing'}."
