"""All that the browser is told. Scores, strata and weights would sway an answer, and are never sent."""

from collections import Counter
from itertools import combinations
from typing import Any

from neardup.explain.diffs import in_context
from neardup.labelling.blinding import without_scores
from neardup.labelling.marking import marked
from neardup.labelling.questions import CAUSE, DOCUMENT, answer_of, kind_of, level_of
from neardup.labelling.queues import Labels, Pairs
from neardup.labelling.reviewing import Review
from neardup.labelling.work import LabellingWork
from neardup_udfs.labels.store import UNSURE, Record

# As `LABEL_USES` names them.
_THRESHOLD_USES = ("the threshold", "the learned score")


def blind_pair(pair: Record) -> dict[str, Any]:
    """A pair to label. Its document ids could give a copy away."""
    return {"key": pair["pair_key"], "level": "label", "blocks": marked(pair["a_text"], pair["b_text"])}


def question(key: str, asked: Record, review: Review, labeller: str) -> dict[str, Any]:
    """A question of review. No rate is measured, so ids and reasons are shown, and after one's own, others' answers."""
    level, own = level_of(asked), review.answers.get(key, {}).get(labeller, {})
    answers = review.answers[key].values() if own else []
    view = {
        "key": key,
        "level": level,
        "forecast": {reply: review.forecast(asked, labeller, reply) for reply in ("yes", "no")},
        "given": [[record["labeller"], answer_of(kind_of(record), record)] for record in answers],
    }
    if level == CAUSE:
        examples = [
            {"documents": _documents(each), "blocks": [in_context(each)]} for each in asked.get("examples") or []
        ]
        return view | {"cause": asked["cause"], "pairs": asked.get("pairs"), "examples": examples}
    can_choose = level == DOCUMENT and not asked.get("is_keeper_fixed")
    return view | {
        "documents": _documents(asked),
        "reason": without_scores(asked.get("reason") or "", f"{asked['a_text']}\n{asked['b_text']}"),
        "causes": [names[0] for names in asked.get("causes") or []],
        "blocks": marked(asked["a_text"], asked["b_text"]),
        "swapped": {"yes": review.forecast(asked, labeller, "yes", asked["b_doc_id"])} if can_choose else None,
        "keeper_id": own.get("keeper_id"),
    }


def label_progress(work: LabellingWork, labels: Labels, sample: Pairs) -> dict[str, Any]:
    """What the labels were used for, and how far those that bear on the threshold have come, over all builds.

    An answer of unsure is no step toward a threshold, and its pair is not asked again.
    """
    uses = Counter(work.label_uses.get(key, "the next rebuild") for key in labels.own)
    bearing = {key for key, use in work.label_uses.items() if use in _THRESHOLD_USES}
    bearing |= {key for key, pair in sample.items() if pair.get("sets_threshold")}
    done = sum(bool(labels.votes(key).keys() - {UNSURE}) for key in bearing)
    return {
        "total": len(labels.own),
        "uses": uses.most_common(),
        "bearing": done + len(bearing - labels.own.keys()),
        "bearing_done": done,
        "threshold": work.threshold,
    }


def agreement(work: LabellingWork, labels: Labels) -> dict[str, Any]:
    """Kappa as the last build measured it, and the most pairs that two of this round's labellers share by now."""
    couples = Counter(couple for key in labels.own for couple in combinations(sorted(labels.judges(key)), 2))
    shared = max(couples.values(), default=0)
    columns = ("round", "a_labeller", "b_labeller", "shared_pairs", "disagreements", "kappa", "note")
    return {
        "round": labels.round,
        "shared": shared,
        "rows": [[row[name] for name in columns] for row in work.agreement],
    }


def _documents(pair: Record) -> list[dict[str, str | None]]:
    return [{"id": pair.get(f"{side}_doc_id"), "title": pair.get(f"{side}_title")} for side in "ab"]
