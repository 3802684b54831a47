"""Which questions are left, and what an answer would do, given the answers that no build has applied yet.

This is a forecast for the person who answers. The models decide.
"""

from collections import defaultdict
from collections.abc import Iterator

from neardup.labelling.questions import CAUSE, CHUNK, DOCUMENT, Questions, answer_of, key_of, kind_of, level_of
from neardup.wording import counted
from neardup_udfs.labels.store import CAUSES, OVERRIDES, UNSURE, Record, Store


class Review:
    def __init__(self, questions: Questions, store: Store) -> None:
        self.questions = questions
        self.answers: dict[str, dict[str, Record]] = defaultdict(dict)
        """The answers in force, by key and then by labeller."""
        for record in store.in_force(CAUSES, OVERRIDES):
            self.answers[key_of(record)][record["labeller"]] = record
        self.answers = dict(self.answers)

        decided = {key: found for key in self.answers if (found := self.decision(key))}
        self._verdicts = {each["cause"]: each["verdict"] for each in decided.values() if level_of(each) == CAUSE}
        self._going = {
            _sides(question, record)[1]
            for key, record in decided.items()
            if record["verdict"] == OVERRIDES.yes and (question := questions.waiting.get(key))
        }
        self._approvals: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        """The key, the keeper and the dropped one of each approval of two documents, under both of their ids."""
        self._refused: dict[str, set[str]] = defaultdict(set)
        for key, record in decided.items():
            if level_of(record) == DOCUMENT:
                sides = _sides(record, record)
                for own, other in (sides, sides[::-1]):
                    if record["verdict"] == OVERRIDES.yes:
                        self._approvals[own].append((key, *sides))
                    else:
                        self._refused[own].add(other)
        self._answered_places = {
            (pair["level"], pair["place"])
            for key, pair in questions.waiting.items()
            if pair["level"] != CAUSE and (key in decided or self._has_lost_a_side(pair))
        }

    def decision(self, key: str) -> Record | None:
        """The answer that decides. Where people disagree, that is the no."""
        given = [record for record in self.answers.get(key, {}).values() if record["verdict"] != UNSURE]
        return min(
            given, key=lambda record: (record["verdict"] == kind_of(record).yes, -record["sequence"]), default=None
        )

    def find(self, key: str) -> Record | None:
        """A question that waits or was answered. Once its texts have left the corpus, an answer stands for it."""
        stored = next(iter(self.answers.get(key, {}).values()), None)
        known = {name: value for name, value in self.questions.answered.get(key, {}).items() if value is not None}
        return self.questions.waiting.get(key) or (stored | known if stored else self.questions.former.get(key))

    def waiting(self, labeller: str) -> dict[str, Record]:
        return {
            key: question
            for key, question in self.questions.waiting.items()
            if labeller not in self.answers.get(key, {})
            and not self.decision(key)
            and (any(self._held_by(question)) if question["level"] == CAUSE else not self._is_settled(question))
        }

    def counted(self, question: Record) -> Record:
        """A question, and for a cause that waits, the number of `pairs` that it holds by now."""
        if "holdings" not in question:
            return question
        return question | {"pairs": sum(len(holding["dropped"]) for holding in self._held_by(question))}

    def forecast(self, question: Record, keeper_id: str | None = None) -> dict[str, str]:
        """What a yes and a no would do."""
        if level_of(question) == CAUSE:
            return self._forecast_cause(question)
        kept, dropped = _sides(question, {"keeper_id": keeper_id})
        if question.get("obstacle"):
            yes = f"Drops nothing yet: {question['obstacle']}."
        elif level_of(question) == DOCUMENT and (conflict := self._conflict(key_of(question), kept, dropped)):
            yes = f"May drop nothing, or another than {dropped}: {conflict}. Answers says which after a rebuild."
        elif level_of(question) == DOCUMENT:
            yes = f"Drops the document {dropped}, and keeps {kept}."
        elif "b_id" in question:
            yes = f"Drops the passage in {question['b_doc_id']}, and keeps the one in {question['a_doc_id']}."
        else:
            yes = "Drops one of the two passages."
        return {"yes": yes, "no": "Keeps both, in later runs too."}

    def effect(self, record: Record) -> str:
        """What a stored answer did or will do, or why it does nothing."""
        key, kind = key_of(record), kind_of(record)
        answer, decision = answer_of(kind, record), self.decision(key)
        if answer == "unsure":
            outcome = str(self.questions.answered.get(key, {}).get("outcome", ""))
            if not decision and key not in self.questions.waiting and " is dropped " in outcome:
                return f"Decides nothing, and another answer has settled the pair: {outcome} Answer no to keep both."
            return "Decides nothing." if decision else "Decides nothing: the question stays open for others."
        if decision and decision["verdict"] != record["verdict"]:
            return f"No effect: {decision['labeller']} answered no, and where people disagree both texts are kept."
        if record["sequence"] in self.questions.built and key in self.questions.answered:
            built = self.questions.answered[key]
            return _cause_outcome(record, built) if kind is CAUSES else str(built["outcome"])
        forecast = self.forecast(self.find(key) or record, record.get("keeper_id"))[answer]
        return f"At the next rebuild: {forecast[0].lower()}{forecast[1:]}"

    def _conflict(self, key: str, kept: str, dropped: str) -> str | None:
        """Another answer that cannot hold together with keeping one document and dropping the other for it."""
        for other_key, other_kept, other_dropped in self._approvals[kept] + self._approvals[dropped]:
            if other_key == key:
                continue
            if other_dropped in (kept, dropped) or other_kept == dropped:
                return f"another answer drops {other_dropped} for {other_kept}"
            if other_dropped in self._refused[dropped]:
                return f"{other_dropped} is also approved for {kept}, and was marked apart from {dropped}"
        return None

    def _forecast_cause(self, question: Record) -> dict[str, str]:
        cause, held = question["cause"], list(self._held_by(question))
        freed = [
            holding
            for holding in held
            if not holding["needs_more"] and all(cause in names for names in self._unanswered(holding))
        ]
        drops = [
            counted(len(ids), noun)
            for level, noun in ((DOCUMENT, "document"), (CHUNK, "passage"))
            if (ids := {each for holding in freed if holding["level"] == level for each in holding["dropped"]})
        ]
        held_count, freed_count = (sum(len(holding["dropped"]) for holding in each) for each in (held, freed))
        if not held:
            return {"yes": "Excuses this difference wherever it appears.", "no": "Keeps apart any pair that has it."}
        yes = f"Releases {counted(freed_count, 'pair')}, and drops up to {' and '.join(drops)}." if freed else ""
        if held_count > freed_count:
            rest = f"{held_count - freed_count:,} more" if freed else "Drops nothing yet: its pairs"
            yes += f" {rest} would still be held for other reasons."
        return {
            "yes": yes.strip(),
            "no": f"Keeps both sides of {counted(held_count, 'pair')}, and of later ones like them.",
        }

    def _held_by(self, question: Record) -> Iterator[Record]:
        """The holdings that an answer about a cause would bear on, were it not answered. A pair's own answer wins."""
        cause = question["cause"]
        for holding in question.get("holdings", []):
            is_open = any(cause in names and not self._verdict(names, cause) for names in holding["causes"])
            if is_open and not self._is_ruled_out(holding, besides=cause):
                pairs = zip(holding["places"], holding["dropped"], strict=True)
                if dropped := [item for place, item in pairs if (holding["level"], place) not in self._answered_places]:
                    yield holding | {"dropped": dropped}

    def _verdict(self, names: list[str], besides: str = "") -> str | None:
        """A difference is named by its words and then by its kind, and the first name with an answer decides."""
        return next((self._verdicts[name] for name in names if name in self._verdicts and name != besides), None)

    def _unanswered(self, held: Record) -> list[list[str]]:
        return [names for names in held["causes"] if self._verdict(names) is None]

    def _is_ruled_out(self, held: Record, besides: str = "") -> bool:
        return any(self._verdict(names, besides) == CAUSES.no for names in held["causes"])

    def _has_lost_a_side(self, pair: Record) -> bool:
        return not self._going.isdisjoint(pair[name] for name in ("a_id", "b_id", "a_doc_id", "b_doc_id"))

    def _is_settled(self, pair: Record) -> bool:
        return (
            self._has_lost_a_side(pair)
            or self._is_ruled_out(pair)
            or not (pair["needs_own_answer"] or self._unanswered(pair))
        )


def _cause_outcome(answer: Record, built: Record) -> str:
    """What came of an answer about a cause, in the units of its question."""
    held = f"It held {counted(answer['pairs'], 'pair')} when it was answered. " if answer.get("pairs") else ""
    if not built["is_met"]:
        return f"{held}No pair depends on it now. It holds for later ones."
    if answer["verdict"] == CAUSES.no:
        return f"{held}Pairs that have it are kept apart."
    drops = " and ".join(counted(built[noun], noun) for noun in ("document", "passage") if built[noun])
    rest = f" Still held for other reasons: {counted(built['still_held'], 'pair')}." if built["still_held"] else ""
    return f"{held}Excusing it drops {drops or 'nothing'}.{rest}"


def _sides(question: Record, answer: Record) -> tuple[str, str]:
    """The id that an approval keeps, and the one that it drops."""
    a_id, b_id = (question.get(f"{side}_id") or question[f"{side}_doc_id"] for side in "ab")
    return (b_id, a_id) if answer.get("keeper_id") == b_id else (a_id, b_id)
